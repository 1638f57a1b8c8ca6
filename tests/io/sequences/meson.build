suites += {
  'autoencoder-frames': files('frames.c'),
}
