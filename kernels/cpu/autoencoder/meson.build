cpu_variant_sources += files('../../shared/autoencoder/passes.c', 'operators.c', 'solver.c')
