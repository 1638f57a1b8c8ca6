suites += {
  'run-controls': files('controls.c', '../../ui/form/comma-list.c'),
  'plot': files('test-plot.c', 'test-axes.c', 'test-comparing.c', 'test-drawing.c', 'test-exploring.c',
                'test-export.c', 'test-kinds.c', 'sheet.c', 'samples.c'),
}
