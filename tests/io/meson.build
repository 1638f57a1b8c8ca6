suites += {
  'bounds': files('bounds.c', 'reading.c'),
}
