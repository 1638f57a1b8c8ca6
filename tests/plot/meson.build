suites += {
  'run-controls': files('controls.c', '../../ui/form/comma-list.c'),
  'text': files('test-text.c', 'test-math.c', 'test-report.c', 'test-svg.c', 'sheet.c', 'samples.c'),
  'plot': files('test-plot.c', 'test-axes.c', 'test-comparing.c', 'test-drawing.c', 'test-exploring.c',
                'test-export.c', 'test-kinds.c', 'sheet.c', 'samples.c'),
}
