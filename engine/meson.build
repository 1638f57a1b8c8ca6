engine_include = include_directories('.')
engine_sources = [example_resources]
engine_dependencies = [
  kernels_dep, gio,
  dependency('gmodule-2.0', include_type: 'system'),
  dependency('json-glib-1.0', include_type: 'system'),
  dependency('nettle', include_type: 'system'),
  dependency('sqlite3', include_type: 'system'),
]

subdir('core')
subdir('store')
subdir('team')
subdir('io')
subdir('mtrnn')
subdir('generate')
subdir('nmf')
subdir('mcmc')

engine_dep = declare_dependency(
  link_with: static_library('engine', engine_sources,
    include_directories: engine_include, dependencies: engine_dependencies),
  include_directories: engine_include,
  dependencies: engine_dependencies,
)
