widgets_sources += files(
  'card-feed.c', 'card-grid.c', 'card-page.c', 'enlarged.c', 'exporting.c', 'figure-card.c',
  'figure-request.c', 'figure-source.c',
)
