engine_sources += files(
  'array.c', 'dense.c', 'reader.c', 'h5ad.c', 'mtx.c', 'npz.c', 'sparse-read.c', 'sparse.c',
  'tenx-h5.c', 'tenx.c',
)
engine_sources += files('view.c')
