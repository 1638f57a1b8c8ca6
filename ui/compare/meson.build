widgets_sources += files(
  'choice-menu.c', 'compare-layout.c', 'compare-memory.c', 'compare-page.c', 'compare-pane.c',
  'compare-source.c', 'compare-table.c', 'compared.c', 'part-cache.c', 'survey.c',
)
