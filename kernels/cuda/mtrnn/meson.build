cuda_variant_sources += [
  'mtrnn/descent.cu', 'mtrnn/products.cu', 'mtrnn/resident.cu', 'mtrnn/solver.cu',
  'mtrnn/stepwise.cu',
]
