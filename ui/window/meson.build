widgets_sources += files(
  'actions.c', 'application.c', 'help.c', 'history-actions.c', 'open.c', 'pages.c',
  'recent-files.c', 'size.c', 'welcome-page.c', 'window.c',
)
