suites += {
  'generate': files('generate.c', 'helpers.c'),
  'aquila': files('aquila.c', 'helpers.c'),
}
