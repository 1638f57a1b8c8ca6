cpu_variant_sources += files('passes.c', 'solver.c')
