widgets_sources += files(
  'actions.c', 'application.c', 'figure-actions.c', 'going-back.c', 'help.c', 'history-actions.c',
  'open.c', 'pages.c', 'recent-files.c', 'size.c', 'trail.c', 'welcome-page.c', 'window.c',
)
