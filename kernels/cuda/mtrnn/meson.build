cuda_variant_sources += ['mtrnn/resident.cu', 'mtrnn/solver.cu', 'mtrnn/stepwise.cu']
