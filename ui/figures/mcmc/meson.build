figures_sources += files(
  'chains.c', 'controls.c', 'convergence.c', 'joint.c', 'overview.c', 'parts.c', 'presenter.c',
)
