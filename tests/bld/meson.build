suites += {'bld-solvers': files('plain.c', 'reference.c', 'solvers.c')}
