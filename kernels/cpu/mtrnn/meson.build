cpu_variant_sources += files(
  'gradient.c', 'packed-weights.c', 'passes.c', 'soap.c', 'solver.c', 'time-loop.c',
)
