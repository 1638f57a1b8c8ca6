engine_sources += files('bayes.c', 'gibbs.c')
