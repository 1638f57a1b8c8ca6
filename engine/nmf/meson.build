engine_sources += files('bayes.c')
