figures_sources += files(
  'axis-range.c', 'canvas.c', 'document.c', 'draw-layers.c', 'draw-line.c', 'draw-looks.c',
  'draw-map.c', 'draw-regions.c', 'draw-shapes.c', 'draw.c', 'export-csv.c', 'export.c', 'figure.c',
  'ink.c', 'layers.c', 'layout-grid.c', 'layout-margins.c', 'layout.c', 'legend.c', 'navigate.c',
  'overlay.c', 'readout.c', 'scale.c', 'series.c', 'theme.c', 'ticks.c', 'view-state.c',
)
figures_dependencies += dependency('gdk-pixbuf-2.0', include_type: 'system')
