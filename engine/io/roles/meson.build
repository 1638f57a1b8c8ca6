engine_sources += files(
  'column-list.c', 'decide.c', 'options.c', 'report.c', 'roles.c', 'settings.c',
)
