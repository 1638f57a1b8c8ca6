suites += {
  'params': files('params.c', '../support/counting.c'),
}
