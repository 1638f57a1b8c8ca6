counting_kind = files('counting.c')
suites += {
  'params': counting_kind + files('params.c'),
  'queue': counting_kind + files('queue.c'),
}
