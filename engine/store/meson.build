engine_sources += files('chunks.c', 'database.c', 'history.c', 'locks.c', 'records.c', 'schema.c')
