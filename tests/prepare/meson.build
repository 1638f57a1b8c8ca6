suites += {
  'derived-steps': files('steps.c', '../io/reading.c'),
  'expressions': files('expressions.c', '../io/reading.c'),
}
