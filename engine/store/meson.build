engine_sources += files(
  'annotations.c', 'chunks.c', 'copies.c', 'database.c', 'history-alive.c', 'history-open.c',
  'history.c', 'import.c', 'location.c', 'locks.c', 'records.c', 'schema.c', 'stand-in.c',
)
