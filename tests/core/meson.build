counting_kind = files('counting.c')
suites += {
  'params': counting_kind + files('params.c'),
  'queue': counting_kind + files('queue.c'),
  'every-kind': files('every-kind.c', 'brief-runs.c'),
  'gpu-faults': files('gpu-faults.c', 'brief-runs.c'),
}
