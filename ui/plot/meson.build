figures_sources += files(
  'axis-range.c', 'canvas.c', 'document.c', 'draw-layers.c', 'draw-line.c', 'draw-looks.c',
  'draw-map.c', 'draw-regions.c', 'draw-shapes.c', 'draw.c', 'export-csv.c', 'export-path.c', 'export-png.c',
  'export.c', 'figure.c', 'ink.c',
  'layers.c', 'layout-grid.c', 'layout-margins.c', 'layout.c', 'legend.c', 'navigate.c',
  'overlay.c', 'playhead.c', 'polyline.c', 'readout.c', 'scale.c', 'series.c', 'theme.c', 'ticks.c',
  'view-state-json.c', 'view-state.c',
)
figures_sources += files(
  'canvas-text.c', 'math-layout.c', 'math-text.c', 'paragraph.c', 'svg-text.c', 'svg.c',
)
figures_sources += files('document-figure.c', 'document-text.c', 'pagination.c')
figures_sources += files('montage-layout.c', 'montage.c', 'style.c')
figures_dependencies += dependency('libpng', include_type: 'system')
