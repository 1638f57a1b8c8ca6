engine_sources += files(
  'arrays.c', 'bayes.c', 'census.c', 'classical.c', 'consensus.c', 'data.c', 'dealing.c', 'doubts.c',
  'factors.c', 'fit.c', 'gibbs.c', 'given.c', 'held-out.c', 'kind.c', 'labels.c',
  'ledger.c', 'params.c', 'residuals.c', 'results.c',
  'source.c', 'start.c', 'start-columns.c', 'structure.c', 'survey.c',
  'svd.c', 'verdict.c',
)
