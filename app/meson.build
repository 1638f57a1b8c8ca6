cli_sources = files(
  'cli/browsing.c', 'cli/computing.c', 'cli/devices.c', 'cli/options.c', 'cli/print.c',
  'cli/ranks.c', 'cli/terminal.c', 'cli/watch.c', 'plateau-cli.c',
)

window_sources = adwaita.found() ? [files('plateau.c'), window_resources] : []
