bench = executable('plateau-bench',
  files('main.c', 'timing.c'),
  files('bld.c', '../bld/plain.c'),
  files('mcmc.c', '../mcmc/plain.c'),
  files('mtrnn.c', '../mtrnn/network/plain.c', '../mtrnn/network/synthetic.c'),
  files('nmf.c', '../nmf/plain.c'),
  files('plot.c'), sample_runs,
  files('reading.c', '../io/root/writer.c'),
  workbook_writer, arrow.found() ? files('../io/arrow/writer.cpp') : [],
  c_args: arrow.found() ? '-DPLT_HAS_ARROW' : [], override_options: 'cpp_std=c++20',
  include_directories: '..', dependencies: [figures_dep, arrow],
  build_rpath: arrow_rpaths.get('build_rpath', ''))

test('bench', find_program('bench.py'),
     args: ['--program', bench, '--cli', cli, '--toy', '--no-peers', 'solvers', 'jobs', 'live', 'sweep'],
     suite: 'unit', env: test_environment, depends: [arrow_module, cuda_module], timeout: 300)

if window_sources.length() > 0
  bench_window = executable('plateau-bench-window', 'window.c', include_directories: '..',
                            dependencies: driver_dep)
  test('bench-window', find_program('bench.py'), args: ['--program', bench, '--cli', cli, '--toy', 'window'],
       suite: 'journeys', env: test_environment, depends: [bench_window, cuda_module], timeout: 600)
endif
