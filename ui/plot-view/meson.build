widgets_sources += files(
  'actions.c', 'painter.c', 'plot-view.c', 'pointer.c', 'state.c',
)
