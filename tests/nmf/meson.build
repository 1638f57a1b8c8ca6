suites += {'nmf-solvers': files('plain.c', 'solvers.c', 'trial.c')}
