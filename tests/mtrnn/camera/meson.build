suites += {
  'autoencoder-camera': files('camera.c'),
  'autoencoder-solver': files('operators.c', 'solver.c', 'fixture.c'),
}
