engine_include = include_directories('.')
engine_sources = [example_resources]
engine_dependencies = [
  kernels_dep, gio,
  dependency('gmodule-2.0', include_type: 'system'),
  dependency('json-glib-1.0', include_type: 'system'),
  dependency('nettle', include_type: 'system'),
  dependency('sqlite3', include_type: 'system'),
]

subdir('base')
subdir('device')
subdir('io')
subdir('prepare')
subdir('run')
subdir('store')
subdir('job')
subdir('mtrnn')
subdir('nmf')
subdir('mcmc')
subdir('queue')

engine_dep = declare_dependency(
  link_with: static_library('engine', engine_sources,
    include_directories: engine_include, dependencies: engine_dependencies),
  include_directories: engine_include,
  dependencies: engine_dependencies,
)
