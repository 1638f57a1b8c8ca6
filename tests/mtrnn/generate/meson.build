suites += {
  'aquila': files('aquila.c', 'helpers.c'),
  'generate': files('generate.c', 'helpers.c'),
}
