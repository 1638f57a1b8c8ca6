engine_sources += files(
  'advice.c', 'angles.c', 'camera-params.c', 'checkpoint.c', 'footprint.c', 'forecast.c',
  'initialise.c', 'kind.c', 'optimizer-choice.c', 'options.c', 'param-lists.c', 'params.c',
  'report.c', 'train-autoencoder.c', 'trainer.c', 'verdict.c',
)
