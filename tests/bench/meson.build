bench = executable('plateau-bench',
  files('main.c', 'timing.c'),
  files('bld.c', '../bld/plain.c'),
  files('mcmc.c', '../mcmc/plain.c'),
  files('mtrnn.c', '../mtrnn/plain.c', '../mtrnn/synthetic.c'),
  files('nmf.c', '../nmf/plain.c'),
  files('plot.c'),
  files('reading.c', '../io/root-writer.c'),
  include_directories: '..', dependencies: figures_dep)

test('bench', find_program('bench.py'),
     args: ['--program', bench, '--cli', cli, '--toy', '--no-peers', 'solvers', 'jobs', 'sweep'],
     suite: 'unit', env: test_environment, depends: cuda_module, timeout: 300)
