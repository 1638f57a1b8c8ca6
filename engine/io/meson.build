engine_sources += files(
  'array.c', 'csv-writer.c', 'dialect.c', 'fast-float.cpp', 'file.c', 'gct.c', 'groups.c',
  'input.c', 'json.c', 'layout.c', 'number.c', 'rows.c', 'sample.c', 'save.c', 'split.c', 'spool.c',
  'table-params.c', 'table.c', 'text.c', 'tidy.c',
)
engine_sources += files('safetensors.c', 'sha256.c', 'staging.c')
engine_dependencies += dependency('libarchive', include_type: 'system')
meson.get_compiler('cpp').has_header('fast_float/fast_float.h', required: true)
subdir('chains')

subdir('root')

engine_sources += files(
  'array-load.c', 'dense.c', 'h5ad.c', 'hdf5.c', 'mtx.c', 'npy.c', 'npz.c', 'numbers.c',
  'sparse-parts.c', 'sparse.c', 'tenx-h5.c', 'tenx.c',
)
engine_dependencies += dependency('hdf5', method: 'pkg-config', include_type: 'system')

engine_sources += files(
  'aquila-network.c', 'aquila-sections.c', 'aquila-training.c', 'frame-pairing.c',
  'frame-source.c', 'frames.c',
)
engine_dependencies += dependency('gdk-pixbuf-2.0', include_type: 'system')
