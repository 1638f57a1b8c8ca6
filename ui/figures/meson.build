figures_sources += files('destination.c', 'presenter.c', 'report.c', '../history/run-words.c')
figures_sources += files(
  'mcmc-chains.c', 'mcmc-joint.c', 'mcmc-overview.c', 'mcmc-parts.c', 'mcmc-settling.c', 'mcmc.c',
)
figures_sources += files('comparison.c', 'matching.c', 'nmf-matches.c', 'sweep.c')
figures_sources += files('mtrnn.c', 'recall.c')
figures_sources += files('frames.c', 'generate.c', 'insides.c')
figures_sources += files(
  'nmf.c', 'nmf-components.c', 'nmf-factors.c', 'nmf-fits.c', 'nmf-intervals.c', 'nmf-signatures.c',
)
