engine_sources += files(
  'checksums.c', 'common-params.c', 'comparison.c', 'example.c', 'inputs.c', 'kind.c', 'kinds.c',
  'lineage.c', 'record-text.c', 'record.c', 'result-folder.c', 'run-json.c', 'run.c', 'sources.c',
  'sweep.c',
)
