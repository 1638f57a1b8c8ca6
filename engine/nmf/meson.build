engine_sources += files(
  'arrays.c', 'bayes.c', 'best-fits.c', 'census.c', 'classical.c', 'component-names.c', 'consensus.c', 'data.c',
  'doubts.c', 'factors.c', 'fit.c', 'gather-fits.c', 'gibbs.c', 'given.c', 'held-out.c', 'kind.c',
  'labels.c', 'matching.c', 'options.c', 'orientation.c', 'params.c', 'residuals.c', 'results.c',
  'source.c', 'start-columns.c', 'start.c', 'structure.c', 'summary-rows.c', 'survey.c', 'svd.c',
  'verdict.c',
)
engine_sources += files('basis.c', 'blocks.c', 'entries.c', 'observed.c', 'products.c',
  'resident.c', 'table-values.c')
engine_sources += files('anndata.c', 'annotations.c', 'findings.c', 'groups.c', 'nnls.c', 'poisson.c',
  'reference.c', 'refit.c', 'subset.c', 'text-tables.c', 'top-features.c')
engine_sources += files('cross-validation.c', 'preparation-params.c', 'preparation.c', 'stability.c')
