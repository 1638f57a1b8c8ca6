engine_sources += files(
  'annotations.c', 'chunks.c', 'copies.c', 'database.c', 'figures.c',
  'history-alive.c', 'history-open.c',
  'history.c', 'import-references.c', 'import.c', 'locks.c',
  'records.c', 'schema.c', 'snapshot.c', 'views.c',
)
