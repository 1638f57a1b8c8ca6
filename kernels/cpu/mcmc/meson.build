cpu_sources += files('fourier.c')
cpu_float64_sources += files(
  'analysis.c', 'correlator.c', 'histograms.c', 'indicators.c', 'ops.c', 'products.c', 'ranking.c',
  'series.c', 'sort.c', 'spectrum.c', 'stretches.c', 'subset.c', 'summary.c', 'weighted.c',
)
