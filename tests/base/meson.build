suites += {
  'format': files('format.c'),
  'options': files('options.c'),
  'params': files('params.c', '../support/counting.c'),
}
