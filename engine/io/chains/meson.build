engine_sources += files(
  'add.c', 'array-weights.c', 'assign.c', 'cells.c', 'chains.c', 'cobaya.c', 'column-store.c', 'columns.c',
  'companions.c', 'counters.c', 'depths.c', 'doubts.c', 'grid.c', 'long-tables.c', 'names.c',
  'npy-grid.c', 'order.c', 'paramnames.c', 'pieces.c', 'sampler-names.c', 'side-by-side.c', 'spread.c',
  'table-cache.c', 'trends.c', 'walkers.c', 'weights.c',
)
engine_sources += files('array-axes.c', 'variable-arrays.c')
subdir('formats')
