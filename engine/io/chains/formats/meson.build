engine_sources += files(
  'bilby.c', 'cmdstan.c', 'coda.c', 'cosmosis.c', 'dead-birth.c', 'emcee.c', 'getdist.c',
  'mach3.c', 'netcdf.c', 'numpy.c', 'phylogeny.c', 'plain.c',
)
engine_sources += files('mach3-labels.c', 'netcdf-dimensions.c')
