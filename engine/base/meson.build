engine_sources += files(
  'format.c', 'matrix.c', 'param-check.c', 'params.c', 'paths.c', 'signals.c',
)
