suites += {
  'root': files('root.c', 'writer.c', '../reading.c'),
}
