engine_sources += files(
  'kind.c', 'report.c', 'run.c', 'setup-data.c', 'setup-network.c', 'setup.c', 'stream.c',
)
