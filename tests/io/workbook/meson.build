workbook_writer = files('writer.c')
suites += {'workbook': files('workbook.c', '../reading.c') + workbook_writer}
