cpu_variant_sources += files('allocation.c', 'block.c', 'solver.c')
cpu_sources += files('../../shared/bld/problem.c', 'sampler.c', 'variates.c')
