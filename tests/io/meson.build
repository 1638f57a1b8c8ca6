suites += {
  'arrays': files('reading.c', 'arrays.c'),
  'table': files('reading.c', 'table.c'),
  'table-growth': files('reading.c', 'table-growth.c'),
  'table-properties': files('reading.c', 'styles.c', 'table-properties.c'),
  'saved-files': files('reading.c', 'styles.c', 'saved-files.c'),
  'table-refusals': files('reading.c', 'table-refusals.c'),
  'root': files('reading.c', 'root.c', 'root-writer.c'),
  'bounds': files('reading.c', 'bounds.c'),
  'chain-files': files('reading.c', 'chain-files.c'),
  'chain-following': files('reading.c', 'chain-following.c'),
  'chain-pieces': files('reading.c', 'chain-pieces.c'),
  'writing': files('reading.c', 'writing.c'),
}
