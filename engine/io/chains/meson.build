engine_sources += files(
  'add.c', 'cmdstan.c', 'coda.c', 'columns.c', 'emcee.c', 'getdist.c', 'grid.c', 'load.c',
  'mach3.c', 'names.c', 'netcdf.c', 'numpy.c', 'phylogeny.c', 'pieces.c', 'plain.c', 'shelf.c',
  'tex.c', 'weights.c',
)
