figures_sources += files(
  'chains.c', 'convergence.c', 'joint.c', 'overview.c', 'parts.c', 'presenter.c',
)
