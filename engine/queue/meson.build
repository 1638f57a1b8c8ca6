engine_sources += files(
  'compute.c', 'execute.c', 'follow.c', 'guess-kind.c', 'idle-params.c', 'load.c', 'preview.c',
  'process-messages.c', 'process-worker.c', 'queue.c', 'sweep-dispatch.c', 'team.c',
  'update-codec.c',
)
