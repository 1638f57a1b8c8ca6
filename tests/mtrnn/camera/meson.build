suites += {
  'autoencoder-camera': files('camera.c'),
  'autoencoder-solver': files('operators.c', 'solver.c', 'trial.c'),
}
