arm_example = custom_target('arm-example', input: 'examples/arm.py',
  output: ['arm.csv', 'arm-frames.npy'], command: [find_program('python3'), '@INPUT@', '@OUTPUT@'])
example_resources = gnome.compile_resources('examples-resources', 'examples/examples.gresource.xml',
  source_dir: 'examples', c_name: 'plt_examples', dependencies: arm_example)
window_resources = gnome.compile_resources('window-resources', 'window/window.gresource.xml',
  source_dir: 'window', c_name: 'plt_window')

if not get_option('gui').disabled()
  install_data('org.plateau.Plateau.desktop', install_dir: get_option('datadir') / 'applications')
  install_data('window/icons/scalable/apps/org.plateau.Plateau.svg',
    install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps')
endif
