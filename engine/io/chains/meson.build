engine_sources += files('add.c', 'cmdstan.c', 'columns.c', 'load.c', 'plain.c', 'weights.c')
