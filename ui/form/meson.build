widgets_sources += files(
  'data-group.c', 'data-preview.c', 'device-row.c', 'form-page.c', 'param-editor.c', 'param-row.c',
  'sweep-rows.c', 'thumbnail.c',
)
