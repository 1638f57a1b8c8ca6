# The accessibility bindings are a system package, which a Python of the user's own would not see.
journey_python = find_program('/usr/bin/python3', 'python3')

foreach name : window_sources.length() > 0 ? ['first_minute'] : []
  test(name.replace('_', '-'), journey_python,
       args: ['-B', files('run.py'), meson.project_build_root(), files(name + '.py')],
       suite: 'journeys', protocol: 'tap', depends: [window, cli], timeout: 3600)
endforeach
