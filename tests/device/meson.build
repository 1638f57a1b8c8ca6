suites += {
  'gpu-faults': files('gpu-faults.c', '../support/brief-runs.c'),
}
