test('install', find_program('install.sh'), args: [meson.project_build_root()],
     suite: 'install', protocol: 'tap', depends: manual_page, timeout: 300)
