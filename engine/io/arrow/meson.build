engine_sources += files('file.c', 'layout.c', 'lerobot.c', 'rows.c')
arrow_sources = files('flatten.cpp', 'module.cpp')

# Where the system has no Arrow, ./dev fetches Arrow's own wheel. Its two libraries are then
# installed beside the module, with their licence.
wheel = meson.project_source_root() / '.venv/arrow/lib'
wheel_libraries = run_command('find', wheel, '-regex', '.*/lib\(arrow\|parquet\)\.so\.[0-9]*',
                              check: false).stdout().strip().split('\n')
has_wheel = wheel_libraries.length() == 2 and get_option('arrow').allowed()
arrow = dependency('parquet', version: '>= 22', method: 'pkg-config', include_type: 'system',
                   required: has_wheel ? false : get_option('arrow'))
arrow_rpaths = {}
if has_wheel and not arrow.found()
  wheel_folder = import('fs').parent(wheel_libraries[0])
  arrow = declare_dependency(compile_args: ['-isystem', wheel_folder / 'include'],
                             link_args: wheel_libraries)
  arrow_rpaths = {'build_rpath': wheel_folder, 'install_rpath': '$ORIGIN/arrow'}
  wheel_licences = run_command('find', wheel, '-path', '*/pyarrow-*/licenses/*.txt',
                               check: true).stdout().strip().split('\n')
  install_data(wheel_libraries + wheel_licences, install_dir: module_dir / 'arrow')
endif
