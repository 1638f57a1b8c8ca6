engine_sources += files(
  'column-list.c', 'decide.c', 'decision.c',
  'features.c', 'groups.c', 'labels.c', 'long-table.c',
  'names.c', 'notices.c', 'options.c',
  'order.c', 'report.c', 'roles.c', 'settings.c', 'totals.c', 'values.c', 'words.c',
)
