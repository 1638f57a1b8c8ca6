cpu_variant_sources += files('../../autoencoder/passes.c', 'lane.c', 'solver.c')
