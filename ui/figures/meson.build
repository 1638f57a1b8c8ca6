figures_sources += files(
  'comparison.c', 'controls.c', 'destination.c', 'differences.c', 'figure-files.c', 'presenter.c',
  'report.c', 'run-words.c', 'selection.c', 'shared-items.c', 'sweep.c',
)
subdir('mcmc')
subdir('mtrnn')
subdir('nmf')
