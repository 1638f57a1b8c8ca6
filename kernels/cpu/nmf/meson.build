cpu_sources += files('transpose.c')
cpu_variant_sources += files(
  'batch.c', 'contract.c', 'extrapolate.c', 'masked.c', 'measure.c', 'resident.c', 'side.c',
  'solver.c', 'sparse.c', 'tiles.c', 'update.c',
)
