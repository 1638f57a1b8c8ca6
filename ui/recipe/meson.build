figures_sources += files(
  'build.c', 'build-comparison.c', 'capture.c', 'check.c', 'compose.c', 'edit-axes.c', 'edit-series.c', 'files.c',
  'json-path.c', 'keys.c', 'panel-edit.c', 'plot-cache.c', 'proof.c', 'recipe.c', 'references.c', 'styles.c',
)
