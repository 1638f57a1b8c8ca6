cpu_variant_sources += files('gradient.c', 'march.c', 'panels.c', 'passes.c', 'solver.c')
