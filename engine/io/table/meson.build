engine_sources += files(
  'dialect.c', 'from-arrow.c', 'from-workbook.c',
  'gct.c', 'groups.c', 'header.c', 'load.c', 'params.c', 'rows.c',
  'sample.c', 'split.c', 'table.c', 'tidy.c',
)
