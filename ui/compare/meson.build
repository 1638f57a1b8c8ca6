widgets_sources += files('compare-page.c')
