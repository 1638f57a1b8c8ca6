suites += {
  'history': counting_kind + files('history.c'),
  'full-disk': counting_kind + files('full-disk.c'),
  'import': counting_kind + files('import.c'),
  'inputs': files('inputs.c'),
}
