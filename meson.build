project('plateau', 'c', 'cpp',
  version: '0.1.0',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c17', 'cpp_std=c++17', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')
module_dir = get_option('prefix') / get_option('libdir') / 'plateau'

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Plateau"',
  '-DGETTEXT_PACKAGE="plateau"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DPLT_VERSION="@0@"'.format(meson.project_version()),
  '-DPLT_MODULE_DIR="@0@"'.format(module_dir),
  '-Wno-unused-parameter', '-Wshadow', '-Wformat=2', '-Wno-format-nonliteral', '-Wvla',
  language: ['c', 'cpp'],
)
add_project_arguments('-Wmissing-prototypes', '-Wstrict-prototypes', language: 'c')

glib = dependency('glib-2.0', version: '>= 2.74', include_type: 'system')
gio = dependency('gio-unix-2.0', include_type: 'system')
libm = cc.find_library('m')

# Each layer sees its own headers and those of the layers before it, and no others.
subdir('kernels')
subdir('resources')
subdir('engine')
subdir('ui')
subdir('app')

# Declared here so that they lie side by side in the build folder, where the programs look for
# the module first.
cuda_module = []
if has_cuda
  cuda_module = shared_module('plateau-cuda', cuda_objects, 'kernels/team.c', name_prefix: '',
    dependencies: cuda_libraries, link_language: 'cpp', install: true, install_dir: module_dir,
    install_rpath: ':'.join(cuda_library_dirs))
endif
mpi_module = []
if mpi.found()
  mpi_module = shared_module('plateau-mpi', mpi_sources, name_prefix: '',
    include_directories: [kernels_include, engine_include], dependencies: [glib, mpi],
    install: true, install_dir: module_dir)
endif
arrow_module = []
if arrow.found()
  arrow_module = shared_module('plateau-arrow', arrow_sources, name_prefix: '',
    include_directories: engine_include, dependencies: arrow, override_options: 'cpp_std=c++20',
    install: true, install_dir: module_dir, kwargs: arrow_rpaths)
endif
cli = executable('plateau-cli', cli_sources, include_directories: 'app', dependencies: figures_dep,
  link_with: language, install: true)
if window_sources.length() > 0
  window = executable('plateau', window_sources, dependencies: widgets_dep, link_with: language,
    install: true)
endif

subdir('resources/install')

if dependency('check', required: get_option('tests')).found()
  subdir('tests')
endif
