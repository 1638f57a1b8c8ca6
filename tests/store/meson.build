suites += {
  'full-disk': files('full-disk.c', '../support/counting.c'),
  'history': files('history.c', '../support/counting.c'),
  'import': files('import.c', '../support/counting.c'),
  'inputs': files('inputs.c'),
}
