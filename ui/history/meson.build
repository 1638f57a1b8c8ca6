widgets_sources += files(
  'all-runs-page.c', 'captions.c', 'entry-keeper.c', 'entry-list.c', 'filter-bar.c', 'outline.c',
  'run-columns.c', 'run-entry.c', 'run-filter.c', 'run-links.c', 'run-row.c', 'run-store.c',
  'run-table.c', 'sidebar.c', 'sweep-entry.c', 'sweep-row.c', 'table-export.c', 'tag-button.c',
)
