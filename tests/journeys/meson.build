if window_sources.length() == 0
  subdir_done()
endif

driver_dep = declare_dependency(
  link_with: static_library('driver', 'driver.c', dependencies: widgets_dep),
  sources: window_resources, dependencies: widgets_dep)
many_runs = executable('many-runs', 'many-runs.c', dependencies: driver_dep)

# The accessibility bindings are a system package, which a Python of the user's own would not see.
journey_python = find_program('/usr/bin/python3', 'python3')

journeys = [
  'first_minute', 'data_page', 'workbench', 'exploring', 'networks', 'sampler', 'bad_days',
  'exploring_sequences',
  'controls', 'exploring_chains', 'exploring_factors', 'experiments', 'figure_editor', 'long_day', 'real_data',
  'views',
]
foreach name : journeys
  test(name.replace('_', '-'), journey_python,
       args: ['-B', files('run.py'), meson.project_build_root(), files(name + '.py')],
       suite: 'journeys', protocol: 'tap', depends: [window, cli, many_runs], timeout: 3600)
endforeach
