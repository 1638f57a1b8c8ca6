suites += {'arrow': files('arrow.c', '../reading.c')}
