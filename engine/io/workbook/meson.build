engine_sources += files(
  'book.c', 'cells.c', 'dates.c', 'extent.c', 'sheet-text.c', 'spool.c', 'xml.c',
)
