example_resources = gnome.compile_resources('examples-resources', 'examples/examples.gresource.xml',
  source_dir: 'examples', c_name: 'plt_examples')
window_resources = gnome.compile_resources('window-resources', 'window/window.gresource.xml',
  source_dir: 'window', c_name: 'plt_window')

if not get_option('gui').disabled()
  install_data('org.plateau.Plateau.desktop', install_dir: get_option('datadir') / 'applications')
  install_data('window/icons/scalable/apps/org.plateau.Plateau.svg',
    install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps')
endif
