example_resources = gnome.compile_resources('examples-resources', 'examples/examples.gresource.xml',
  source_dir: 'examples', c_name: 'plt_examples')
