suites += {
  'writing': files('writing.c', '../reading.c'),
}
