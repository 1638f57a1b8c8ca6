engine_sources += files(
  'choice.c', 'control-group.c', 'devices.c', 'memory.c', 'modules.c', 'processes.c',
  'team-threads.c', 'threads.c',
)

mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
mpi_sources = files('team-mpi.c')
