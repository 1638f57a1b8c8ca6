cpu_variant_sources += files('gradient.c', 'panels.c', 'passes.c', 'solver.c')
