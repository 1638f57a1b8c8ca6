suites += {
  'mtrnn-bad-values': files('bad-values.c', 'takes.c', '../generate/helpers.c'),
  'mtrnn-figures': files('figures.c', '../generate/helpers.c'),
  'mtrnn-forecast': files('forecast.c', 'takes.c', '../generate/helpers.c'),
  'mtrnn-kept-faults': files('kept-faults.c', 'takes.c', '../generate/helpers.c'),
  'mtrnn-motion': files('motion.c', 'takes.c', '../generate/helpers.c'),
  'mtrnn-quality': files('quality.c'),
  'mtrnn-training': files('training.c', '../network/plain.c'),
}
