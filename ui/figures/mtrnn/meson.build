figures_sources += files('activity.c', 'controls.c', 'frames.c', 'generate.c', 'recall.c', 'train.c')
