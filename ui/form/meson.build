widgets_sources += files(
  'column-view.c', 'data-pane.c', 'data-source.c', 'data-table.c', 'device-row.c', 'form-page.c',
  'name-button.c', 'operand-button.c', 'param-editor.c', 'param-row.c', 'question-card.c',
  'role-button.c', 'sparkline.c', 'sweep-rows.c',
)
