suites += {
  'every-kind': files('every-kind.c', '../support/brief-runs.c'),
  'guess-kind': files('guess-kind.c'),
  'names': files('names.c'),
  'preview': files('preview.c'),
  'queue': files('queue.c', '../support/counting.c'),
  'team': files(
    'sharing.c', 'team.c', 'update-codec.c', '../device/collectives.c', '../device/memory.c',
    '../device/summing.c',
  ),
  'team-processes': files('processes.c', '../cli/program.c'),
}
