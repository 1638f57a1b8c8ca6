cuda_variant_sources += [
  'nmf/exact.cu', 'nmf/iteration.cu', 'nmf/layout.cu', 'nmf/listed.cu', 'nmf/solver.cu', 'nmf/tensor.cu',
]
