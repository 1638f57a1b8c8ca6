engine_sources += files(
  'add.c', 'cells.c', 'chains.c', 'column-store.c', 'columns.c', 'counters.c', 'depths.c', 'grid.c',
  'names.c', 'npy-grid.c', 'order.c', 'paramnames.c', 'pieces.c', 'table-cache.c', 'tex.c', 'trends.c',
  'weights.c',
)
engine_sources += files('cobaya.c', 'companions.c', 'walkers.c')
subdir('formats')
