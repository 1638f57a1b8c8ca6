test_environment += {'PLATEAU_CLI': cli.full_path()}
suites += {
  'cli': files('commands.c', 'program.c'),
  'cli-outputs': files('outputs.c', 'program.c'),
  'cli-figures': files('figures.c', 'program.c'),
  'cli-recipes': files('recipes.c', 'program.c') + sample_runs,
  'cli-history': files('history.c', 'program.c'),
  'cli-inputs': files('inputs.c', 'program.c'),
  'cli-signals': files('signals.c', 'program.c'),
  'releases': files('releases.c', 'program.c'),
  'cli-faults': files('faults.c', 'program.c'),
}
