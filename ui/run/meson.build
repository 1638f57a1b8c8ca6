widgets_sources += files(
  'adjust-bar.c', 'card-grid.c', 'exporting.c', 'figure-card.c', 'figure-page.c',
  'figure-request.c', 'item-list.c', 'item-menu.c', 'item-table.c', 'run-details.c', 'run-page.c',
  'run-prompts.c', 'run-summary.c',
)
