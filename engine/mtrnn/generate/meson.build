engine_sources += files(
  'kind.c', 'recognition.c', 'report.c', 'run.c', 'setup-data.c', 'setup-network.c', 'setup.c', 'stream.c',
)
