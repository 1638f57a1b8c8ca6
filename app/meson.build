language = static_library('language', 'language.c',
  c_args: '-DPLT_LOCALE_DIR="@0@"'.format(get_option('prefix') / get_option('localedir')))

cli_sources = files(
  'cli/browsing.c', 'cli/computing.c', 'cli/devices.c', 'cli/exit-status.c', 'cli/figure-flag.c',
  'cli/options.c', 'cli/outputs.c', 'cli/print.c', 'cli/processes.c', 'cli/recipes.c',
  'cli/streaming.c', 'cli/terminal.c', 'cli/watch.c',
  'plateau-cli.c',
)

window_sources = adwaita.found() ? [files('plateau.c'), window_resources] : []
