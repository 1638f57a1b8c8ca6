sample_runs = files('sample-runs.c')
suites += {
  'recipes': files('desk.c', 'test-keys.c', 'test-mistakes.c', 'test-panels.c', 'test-keeping.c',
                   '../plot/sheet.c') + sample_runs,
}
