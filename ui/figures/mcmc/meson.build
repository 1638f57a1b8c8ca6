figures_sources += files(
  'chains.c', 'controls.c', 'convergence.c', 'correlation.c', 'density.c', 'intervals.c', 'joint.c',
  'loo.c', 'overview.c', 'parts.c', 'presenter.c', 'ranks.c', 'variables.c',
)
