widgets_sources += files(
  'column-view.c', 'comma-list.c', 'control-list.c', 'data-pane.c', 'data-source.c', 'data-table.c',
  'device-row.c', 'form-page.c', 'name-button.c', 'operand-button.c', 'param-editor.c',
  'param-row.c', 'question-card.c', 'remedy-buttons.c', 'role-button.c', 'share-slider.c',
  'sparkline.c', 'sweep-axis.c', 'sweep-rows.c',
)
