engine_sources += files(
  'dialect.c', 'from-arrow.c', 'from-workbook.c', 'gct.c', 'groups.c', 'header.c', 'header-rows.c',
  'load.c', 'params.c', 'rows.c', 'sample.c', 'split.c', 'spread.c', 'table.c', 'tidy.c',
)
