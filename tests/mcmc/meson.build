suites += {'mcmc-kernels': files('kernels.c', 'plain.c')}
