engine_sources += files(
  'clocks.c', 'column-list.c', 'decide.c', 'decision.c',
  'features.c', 'groups.c', 'labels.c', 'long-table.c',
  'names.c', 'notices.c', 'options.c',
  'order.c', 'report.c', 'roles.c', 'samples.c', 'settings.c',
  'times.c', 'totals.c', 'values.c', 'weights.c', 'words.c',
)
