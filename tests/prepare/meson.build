suites += {'expressions': files('expressions.c', '../io/reading.c')}
