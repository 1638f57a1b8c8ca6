cuda_variant_sources += ['bld/solver.cu']
cuda_float64_sources += ['../bld-problem.c']
