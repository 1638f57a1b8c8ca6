cpu_variant_sources += files('panels.c', 'passes.c', 'solver.c')
