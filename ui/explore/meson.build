widgets_sources += files(
  'exploration.c', 'explore-layout.c', 'explore-page.c', 'gallery.c', 'item-columns.c',
  'item-list.c', 'item-menu.c',
  'item-prompt.c', 'item-search.c', 'item-table.c', 'list-tabs.c', 'pane-grid.c', 'panes.c',
  'pick-model.c', 'run-figures.c', 'scrubber.c',
)
