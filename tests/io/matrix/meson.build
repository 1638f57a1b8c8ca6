suites += {
  'array-shares': files('array-shares.c', '../reading.c'),
  'arrays': files('arrays.c', '../reading.c'),
}
