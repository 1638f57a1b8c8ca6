engine_sources += files('csv-writer.c', 'save.c', 'table-params.c')
