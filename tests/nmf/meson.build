suites += {
  'nmf-components': files('components.c', 'plain.c', 'fixture.c'),
  'nmf-extrapolation': files('extrapolation.c', 'plain.c', 'fixture.c'),
  'nmf-parts': files('jobs.c', 'parts.c', 'fixture.c'),
  'nmf-reading': files('reading.c'),
  'nmf-real-data': files('jobs.c', 'real-data.c'),
  'nmf-refits': files('jobs.c', 'refits.c'),
  'nmf-resident': files('resident.c', 'fixture.c'),
  'nmf-runs': files('jobs.c', 'runs.c'),
  'nmf-shards': files('jobs.c', 'shards.c'),
  'nmf-solvers': files('plain.c', 'solvers.c', 'fixture.c'),
  'nmf-surveys': files('jobs.c', 'surveys.c'),
  'nmf-units': files('jobs.c', 'units.c'),
}
