cuda_variant_sources += [
  'mtrnn/products.cu', 'mtrnn/resident.cu', 'mtrnn/slabs.cu', 'mtrnn/soap.cu', 'mtrnn/solver.cu',
  'mtrnn/split-k.cu', 'mtrnn/stepwise.cu', 'mtrnn/update.cu',
]
