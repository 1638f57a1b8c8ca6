suites += {'fuzz-seeds': files('seeds.c', 'targets.c') + sample_runs + workbook_writer}

if get_option('c_args').contains('-fsanitize=fuzzer-no-link')
  executable('plateau-fuzz', 'main.c', 'targets.c', sample_runs, workbook_writer,
             dependencies: figures_dep, include_directories: '..', link_args: '-fsanitize=fuzzer')
endif
