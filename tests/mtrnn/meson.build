suites += {'mtrnn-solver': files('plain.c', 'solver.c', 'synthetic.c')}
