figures_sources += files(
  'components.c', 'factors.c', 'fits.c', 'intervals.c', 'items.c', 'matches.c', 'presenter.c',
  'signatures.c',
)
