figures_sources += files(
  'activity.c', 'arrange.c', 'channels.c', 'controls.c', 'forecast.c', 'frames.c', 'generate.c',
  'over-time.c', 'paths.c', 'recall.c', 'sequences.c', 'shown.c', 'stretch.c', 'tasks.c', 'train.c',
)
