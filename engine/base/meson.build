engine_sources += files(
  'format.c', 'matrix.c', 'message.c',
  'param-field.c', 'param-check.c', 'params.c', 'paths.c', 'signals.c',
)
