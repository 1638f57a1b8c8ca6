widgets_sources += files(
  'allocation.c', 'background.c', 'file-chooser.c', 'file-names.c', 'gradual-list.c', 'note.c', 'prompt.c',
  'widgets.c', 'wrap-box.c',
)
