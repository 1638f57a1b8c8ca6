suites += {
  'run-tables': files('tables.c', '../../ui/history/run-columns.c', '../../ui/history/run-filter.c'),
}
