engine_sources += files(
  'general.c', 'load-chains.c', 'load-matrix.c', 'load-sequences.c', 'strays.c', 'table.c', 'unpack.c',
  'typed-tables.c',
)
