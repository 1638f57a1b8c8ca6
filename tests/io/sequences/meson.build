suites += {
  'autoencoder-frames': files('frames.c', '../reading.c'),
}
