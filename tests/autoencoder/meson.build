suites += {'autoencoder-solver': files('operators.c', 'solver.c', 'trial.c')}
