engine_sources += files(
  'bin-range.c', 'block.c', 'budget.c', 'conclusion.c', 'correlation.c', 'cut.c', 'details.c', 'draws.c', 'finding-text.c',
  'findings.c', 'inspection.c', 'joint.c', 'kind.c', 'lengths.c', 'limits.c', 'marginals.c', 'name-lists.c',
  'pass.c', 'regions.c', 'repeats.c', 'residence.c', 'restarts.c', 'result-files.c', 'results.c',
  'run.c', 'sample.c', 'sampler.c', 'series.c',
  'single-chains.c', 'spectrum.c', 'study.c', 'summary.c', 'totals.c', 'traces.c',
  'transient.c', 'upload.c', 'verdict.c',
)
engine_sources += files('bounds.c')
engine_sources += files('tex-labels.c')
