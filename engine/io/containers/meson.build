engine_sources += files('array-stream.c', 'hdf5.c', 'npy.c', 'safetensors.c')
engine_dependencies += dependency('hdf5', method: 'pkg-config', include_type: 'system')

engine_sources += files('yaml.c')
engine_dependencies += dependency('yaml-0.1', include_type: 'system')
