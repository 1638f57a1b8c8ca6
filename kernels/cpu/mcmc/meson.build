cpu_sources += files('fourier.c')
cpu_float64_sources += files(
  'analysis.c', 'correlator.c', 'histograms.c', 'products.c', 'ranking.c', 'summary.c',
  'weighted.c',
)
