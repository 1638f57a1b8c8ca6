engine_sources += files(
  'contours.c', 'format.c', 'latex.c', 'history-location.c', 'matrix.c', 'message.c', 'nearest-name.c', 'param-check.c',
  'param-field.c', 'params.c', 'paths.c', 'shortest.cpp', 'signals.c',
)
engine_sources += files('tex-symbols.c', 'tex-text.c', 'tex.c')
