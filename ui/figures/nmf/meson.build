figures_sources += files(
  'chart.c', 'components.c', 'factors.c', 'fits.c', 'groups.c', 'intervals.c', 'items.c', 'lists.c',
  'matches.c', 'presenter.c', 'profile.c', 'ranks.c', 'reference.c', 'sample.c', 'signatures.c',
)
