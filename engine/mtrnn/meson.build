engine_sources += files(
  'checkpoint.c', 'choices.c', 'coding.c', 'design.c', 'kind.c', 'lists.c', 'network-file.c',
  'network.c', 'params.c', 'report.c', 'runner.c', 'sequence-array.c', 'sequence-files.c',
  'sequence-table.c', 'sequences.c', 'settings.c', 'trainer.c',
)
engine_sources += files(
  'aquila.c', 'autoencoder-file.c', 'autoencoder.c', 'camera-params.c', 'camera.c', 'coder.c',
  'components.c', 'entries.c', 'film.c', 'footprint.c', 'insides.c',
)
engine_sources += files(
  'dropouts.c', 'forecast.c', 'gaps.c', 'movement.c', 'outliers.c', 'pulses.c', 'score.c',
  'verdict.c',
)
