bench_sources = files('main.c', 'timing.c', '../mtrnn/plain.c', '../mtrnn/synthetic.c',
  '../bld/plain.c', '../nmf/plain.c', '../mcmc/plain.c')
foreach family : ['mtrnn.c', 'nmf.c', 'bld.c', 'mcmc.c']
  if import('fs').exists(family)
    bench_sources += files(family)
  endif
endforeach

bench = executable('plateau-bench', bench_sources, include_directories: '..',
  dependencies: [engine_dep, dependency('json-glib-1.0', include_type: 'system')])

test('bench', bench, args: '--toy', suite: 'unit', env: test_environment, depends: cuda_module,
     timeout: 300)
