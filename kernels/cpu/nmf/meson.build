cpu_variant_sources += files(
  'batch.c', 'contract.c', 'masked.c', 'measure.c', 'side.c', 'solver.c', 'sparse.c', 'tiles.c',
  'update.c',
)
