arm_example = custom_target('arm-example', input: 'examples/arm.py',
  output: ['arm.csv', 'arm-frames.npy'], command: [find_program('python3'), '@INPUT@', '@OUTPUT@'])
example_resources = gnome.compile_resources('examples-resources', 'examples/examples.gresource.xml',
  source_dir: 'examples', c_name: 'plt_examples', dependencies: arm_example)

# Compiling these needs xmllint, which a machine without GTK may lack.
if not get_option('gui').disabled()
  window_resources = gnome.compile_resources('window-resources', 'window/window.gresource.xml',
    source_dir: 'window', c_name: 'plt_window')
endif
