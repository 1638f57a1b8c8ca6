cpu_variant_sources += files('gradient.c', 'time-loop.c', 'panels.c', 'passes.c', 'solver.c')
