engine_sources += files('autoencoder-file.c', 'autoencoder.c', 'coder.c', 'predicted-frames.c')
