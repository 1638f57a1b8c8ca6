engine_sources += files('load-chains.c', 'load-matrix.c', 'load-sequences.c')
