ui_include = include_directories('.')

# Plots and figures serve the command line too, so they are built without GTK.
figures_dependencies = [engine_dep, dependency('pangocairo', include_type: 'system')]
figures_sources = []
subdir('plot')
subdir('figures')
subdir('recipe')
figures_dep = declare_dependency(
  link_with: static_library('figures', figures_sources,
    include_directories: ui_include, dependencies: figures_dependencies),
  include_directories: ui_include,
  dependencies: figures_dependencies,
)

adwaita = dependency('libadwaita-1', version: '>= 1.2', required: get_option('gui'),
                     include_type: 'system')
if not adwaita.found()
  subdir_done()
endif

gtk_dep = declare_dependency(
  dependencies: [adwaita, dependency('gtk4', version: '>= 4.8', include_type: 'system')],
  compile_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2', '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  ],
)
widgets_sources = []
subdir('widgets')
subdir('history')
subdir('plot-view')
subdir('form')
subdir('editor')
subdir('cards')
subdir('explore')
subdir('run')
subdir('compare')
subdir('window')
widgets_dep = declare_dependency(
  link_with: static_library('widgets', widgets_sources, dependencies: [figures_dep, gtk_dep]),
  dependencies: [figures_dep, gtk_dep],
)
