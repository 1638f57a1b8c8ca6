figures_sources += files('presenter.c')
