engine_sources += files('chunks.c', 'database.c', 'history.c', 'import.c', 'locks.c', 'records.c', 'schema.c')
