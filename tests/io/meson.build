suites += {
  'array-files': files('array-files.c', 'reading.c'),
  'bounds': files('bounds.c', 'reading.c') + workbook_writer,
  'formats': files('formats.c', 'reading.c'),
}
