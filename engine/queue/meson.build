engine_sources += files(
  'follow.c', 'preview.c', 'process-worker.c', 'queue.c', 'sweep-dispatch.c', 'team.c',
  'update-codec.c',
)
