cuda_float64_sources += [
  'mcmc/analysis.cu', 'mcmc/correlator.cu', 'mcmc/histograms.cu', 'mcmc/loading.cu', 'mcmc/ops.cu',
  'mcmc/products.cu', 'mcmc/ranking.cu', 'mcmc/spectrum.cu', 'mcmc/summary.cu',
]
