engine_sources += files(
  'array-file.c', 'array-sample.c', 'array-set.c', 'array-stream.c', 'chosen-array.c',
  'hdf5-lzf.c', 'hdf5-writer.c', 'hdf5.c', 'mat-check.c',
  'mat-file.c', 'mat-hdf5.c', 'npy.c', 'npz-file.c', 'safetensors.c', 'yaml.c',
)
engine_dependencies += [
  dependency('hdf5', method: 'pkg-config', include_type: 'system'),
  dependency('liblzf', include_type: 'system'),
  dependency('matio', include_type: 'system'),
  dependency('yaml-0.1', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]
