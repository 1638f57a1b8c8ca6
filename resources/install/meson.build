data_dir = get_option('datadir')

install_subdir('../../docs', install_dir: data_dir / 'doc/plateau', strip_directory: true)
install_data('completion.bash', rename: 'plateau-cli',
  install_dir: data_dir / 'bash-completion/completions')
manual_page = custom_target('plateau-cli.1', output: 'plateau-cli.1',
  input: ['manual-page.py', 'plateau-cli.1.in'],
  command: [find_program('python3'), '@INPUT0@', cli, '@INPUT1@', '@OUTPUT@'],
  install: true, install_dir: get_option('mandir') / 'man1')

if adwaita.found()
  install_man('plateau.1')
  install_data('org.plateau.Plateau.desktop', install_dir: data_dir / 'applications')
  install_data('org.plateau.Plateau.metainfo.xml', install_dir: data_dir / 'metainfo')
  install_data('org.plateau.Plateau.xml', install_dir: data_dir / 'mime/packages')
  install_data('../window/icons/scalable/apps/org.plateau.Plateau.svg',
    install_dir: data_dir / 'icons/hicolor/scalable/apps')
  meson.add_install_script('refresh-caches.sh', data_dir)
endif
