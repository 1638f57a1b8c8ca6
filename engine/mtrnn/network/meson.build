engine_sources += files(
  'activity.c', 'aquila.c', 'channel-scores.c', 'choices.c', 'coding.c', 'metadata.c', 'movement.c',
  'network-file.c', 'network.c', 'pca.c', 'runner.c', 'score.c', 'speed.c',
)
