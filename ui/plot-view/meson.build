widgets_sources += files(
  'actions.c', 'export-dialog.c', 'painter.c', 'plot-view.c', 'pointer.c', 'state.c',
)
