figures_sources += files('activity.c', 'frames.c', 'generate.c', 'recall.c', 'train.c')
