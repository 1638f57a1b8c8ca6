cuda_variant_sources += ['bld/solver.cu']
cuda_float64_sources += ['../shared/bld/problem.c']
