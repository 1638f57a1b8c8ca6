cuda_variant_sources += ['../autoencoder/passes.c', 'autoencoder/lane.cu', 'autoencoder/solver.cu']
