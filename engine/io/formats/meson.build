engine_sources += files(
  'general.c', 'load-chains.c', 'load-matrix.c', 'load-sequences.c', 'table.c',
  'typed-tables.c',
)
