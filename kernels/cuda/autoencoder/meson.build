cuda_variant_sources += ['../shared/autoencoder/passes.c', 'autoencoder/operators.cu', 'autoencoder/solver.cu']
