cuda_variant_sources += ['nmf/iteration.cu', 'nmf/listed.cu', 'nmf/solver.cu', 'nmf/tiles.cu']
