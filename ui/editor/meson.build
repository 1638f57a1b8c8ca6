widgets_sources += files(
  'adding.c', 'editor-page.c', 'export-dialog.c', 'field.c', 'figure-entry.c',
  'figure-list.c', 'figure-store.c', 'forms.c', 'inspector.c', 'last-choices.c', 'paper.c',
  'proofer.c', 'remark.c', 'report-prompt.c', 'run-rows.c', 'stage.c', 'style-row.c', 'words.c',
)
