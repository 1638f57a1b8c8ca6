figures_sources += files('figure.c')
