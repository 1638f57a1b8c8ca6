engine_sources += files(
  'block.c', 'budget.c', 'correlation.c', 'details.c', 'draws.c', 'findings.c', 'joint.c', 'kind.c',
  'lengths.c', 'marginals.c', 'regions.c', 'results.c', 'sampler.c', 'series.c', 'single-chains.c',
  'spectrum.c', 'study.c', 'summary.c', 'sweep.c', 'verdict.c',
)
