cuda_variant_sources += ['nmf/contract.cu', 'nmf/solver.cu']
