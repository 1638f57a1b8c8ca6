widgets_sources += files(
  'all-runs-page.c', 'comparison.c', 'run-columns.c', 'run-entry.c', 'run-row.c',
  'run-store.c', 'sidebar.c',
)
