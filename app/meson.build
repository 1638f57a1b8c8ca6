cli_sources = files()
window_sources = files()
