suites += {
  'bounds': files('bounds.c', 'reading.c'),
  'formats': files('formats.c', 'reading.c'),
}
