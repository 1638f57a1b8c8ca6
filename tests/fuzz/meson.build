suites += {'fuzz-seeds': files('seeds.c', 'targets.c')}

if get_option('c_args').contains('-fsanitize=fuzzer-no-link')
  executable('plateau-fuzz', 'main.c', 'targets.c', dependencies: engine_dep,
             link_args: '-fsanitize=fuzzer')
endif
