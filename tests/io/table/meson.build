suites += {
  'saved-files': files('saved-files.c', 'styles.c', '../reading.c'),
  'table': files('table.c', '../reading.c'),
  'table-growth': files('growth.c', '../reading.c'),
  'table-properties': files('properties.c', 'styles.c', '../reading.c'),
  'table-refusals': files('refusals.c', '../reading.c'),
}
