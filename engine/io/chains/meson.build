engine_sources += files(
  'add.c', 'cells.c', 'cmdstan.c', 'coda.c', 'columns.c', 'cosmosis.c', 'counters.c',
  'dead-birth.c', 'depths.c', 'emcee.c', 'getdist.c', 'grid.c', 'load.c', 'mach3.c', 'names.c',
  'netcdf.c', 'numpy.c', 'order.c', 'paramnames.c', 'phylogeny.c', 'pieces.c', 'plain.c',
  'shelf.c', 'tex.c', 'trends.c', 'weights.c',
)
