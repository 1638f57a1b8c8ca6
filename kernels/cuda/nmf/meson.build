cuda_variant_sources += [
  'nmf/arithmetic.cu', 'nmf/batch.cu', 'nmf/exact.cu', 'nmf/iteration.cu', 'nmf/layout.cu',
  'nmf/listed.cu', 'nmf/resident.cu', 'nmf/solver.cu', 'nmf/tensor.cu', 'nmf/transfer.cu',
]
