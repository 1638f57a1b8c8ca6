mtrnn_trial = files('synthetic.c', 'trial.c')
suites += {
  'mtrnn-reference': files('reference.c') + mtrnn_trial,
  'mtrnn-solver': files('plain.c', 'solver.c') + mtrnn_trial,
}
