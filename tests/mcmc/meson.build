mcmc_test_sources = files('made-up.c', 'outputs.c', 'plain.c')
suites += {
  'mcmc-answers': files('answers.c') + mcmc_test_sources,
  'mcmc-columns': files('columns.c') + mcmc_test_sources,
  'mcmc-companions': files('companions.c') + mcmc_test_sources,
  'mcmc-cut': files('cut.c') + mcmc_test_sources,
  'mcmc-exploring': files('exploring.c') + mcmc_test_sources,
  'mcmc-figures': files('figures.c') + mcmc_test_sources,
  'mcmc-hidden-faults': files('hidden-faults.c') + mcmc_test_sources,
  'mcmc-job': files('job.c') + mcmc_test_sources,
  'mcmc-kernels': files('kernels.c', 'plain.c'),
  'mcmc-live': files('live.c') + mcmc_test_sources,
  'mcmc-rates': files('rates.c', 'plain.c'),
  'mcmc-reference': files('reference.c') + mcmc_test_sources,
  'mcmc-sharing': files('sharing.c') + mcmc_test_sources,
  'mcmc-verdict': files('verdict.c') + mcmc_test_sources,
  'mcmc-weights': files('weights.c') + mcmc_test_sources,
}
