widgets_sources += files(
  'allocation.c', 'background.c', 'columns.c', 'file-chooser.c', 'file-names.c', 'gradual-list.c',
  'name-picker.c', 'note.c', 'prompt.c', 'series-check.c', 'spread-box.c', 'two-panes.c',
  'widgets.c', 'wrap-box.c',
)
