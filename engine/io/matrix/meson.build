engine_sources += files(
  'array.c', 'dense.c', 'reader.c', 'from-array.c', 'h5ad.c', 'keep-columns.c',
  'frame.c', 'keep-rows.c', 'mtx.c', 'npz.c', 'sparse-read.c', 'sparse.c',
  'tenx-features.c', 'tenx-h5.c', 'tenx.c',
)
engine_sources += files('view.c')
