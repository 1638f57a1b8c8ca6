suites += {
  'machine': files('allocation.c', 'cards.c', 'machine.c', 'pool.c'),
  'gpu-faults': files('gpu-faults.c', '../support/brief-runs.c'),
}
