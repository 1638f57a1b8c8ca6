widgets_sources += files(
  'data-group.c',
  'device-row.c',
  'form-page.c',
  'glimpse.c',
  'param-editor.c',
  'param-row.c',
  'sweep-rows.c',
  'thumbnail.c',
)
