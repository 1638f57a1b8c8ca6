cuda_variant_sources += [
  'mtrnn/panels.cu', 'mtrnn/products.cu', 'mtrnn/resident.cu', 'mtrnn/slabs.cu', 'mtrnn/solver.cu',
  'mtrnn/stepwise.cu', 'mtrnn/update.cu',
]
