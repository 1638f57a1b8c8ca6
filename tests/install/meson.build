test('install', find_program('install.sh'), args: [meson.project_build_root()],
     suite: 'install', protocol: 'tap', depends: manual_page, timeout: 300)
test('toolkits', find_program('toolkits.sh'), suite: 'install', protocol: 'tap', timeout: 300)
