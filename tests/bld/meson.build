bld_helpers = files('plain.c', 'reference.c')
suites += {
  'bld-runs': files('runs.c'),
  'bld-sampler': bld_helpers + files('sampler.c'),
  'bld-solvers': bld_helpers + files('solvers.c'),
}
