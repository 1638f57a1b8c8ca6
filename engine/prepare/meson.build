engine_sources += files(
  'calculator.cpp', 'derive-draws.c', 'derive-steps.c', 'dropouts.c', 'expression.c', 'gaps.c',
  'outliers.c', 'pulses.c', 'ranges.c', 'report-rules.c', 'rotations.c', 'row-rules.c',
)
engine_dependencies += dependency('muparser', include_type: 'system')
