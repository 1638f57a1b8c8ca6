test_support = declare_dependency(
  link_whole: static_library('test-support',
    files('support/compare.c', 'support/files.c', 'support/runner.c', 'support/runs.c'),
    dependencies: [figures_dep, dependency('check')]),
  include_directories: include_directories('.'),
  dependencies: [figures_dep, dependency('check', include_type: 'system')],
)

test_environment = {
  'PLATEAU_TESTS': meson.current_source_dir(),
  'PLATEAU_MODULE_DIR': meson.project_build_root(),
  'G_DEBUG': 'fatal-warnings',
  # Suites run side by side, and a spinning thread would starve the others.
  'OMP_WAIT_POLICY': 'passive',
}

# Each folder adds its Check suites here: a name, and the sources of its program.
suites = {'closeness': files('support/closeness.c')}
subdir('base')
subdir('device')
subdir('io/workbook')
subdir('io')
subdir('io/arrow')
subdir('io/bytes')
subdir('io/chains')
subdir('io/matrix')
subdir('io/roles')
subdir('io/root')
subdir('io/sequences')
subdir('io/table')
subdir('prepare')
subdir('store')
subdir('queue')
subdir('mtrnn/camera')
subdir('mtrnn/generate')
subdir('mtrnn/live')
subdir('mtrnn/network')
subdir('mtrnn/train')
subdir('nmf')
subdir('bld')
subdir('mcmc')
subdir('plot')
subdir('history')
subdir('recipe')
subdir('cli')
subdir('journeys')
subdir('install')
subdir('tools')
subdir('bench')
subdir('fuzz')

# These fit real data to convergence, or count outcomes over many runs, which is slow under the
# sanitizers and shows them nothing new.
whole_fits = ['mcmc-rates', 'mtrnn-quality', 'nmf-real-data']

# This one fills the GPU, which would fail any suite beside it.
run_alone = ['gpu-faults']

foreach name, sources : suites
  test(name, executable('test-' + name, sources, dependencies: test_support),
       suite: name in whole_fits ? 'quality' : 'unit', protocol: 'tap', env: test_environment,
       depends: [cli, arrow_module, cuda_module, mpi_module], is_parallel: name not in run_alone,
       timeout: 900)
endforeach
