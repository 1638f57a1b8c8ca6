widgets_sources += files('actions.c', 'export-dialog.c', 'plot-view.c', 'pointer.c', 'state.c')
