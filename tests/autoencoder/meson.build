suites += {
  'autoencoder-solver': files('operators.c', 'solver.c', 'trial.c'),
  'autoencoder-frames': files('frames.c'),
  'autoencoder-camera': files('camera.c'),
}
