cpu_variant_sources += files('contract.c', 'solver.c', 'update.c')
