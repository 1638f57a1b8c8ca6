engine_sources += files(
  'checksums.c', 'common-params.c', 'comparison.c', 'dealer.c', 'devices.c', 'example.c',
  'format.c', 'inputs.c', 'lineage.c',
  'job-device.c', 'job-follow.c', 'job-loop.c', 'job-report.c', 'job-team.c', 'job.c',
  'kind.c', 'kinds.c', 'matrix.c', 'memory.c', 'modules.c', 'param.c', 'params.c', 'paths.c',
  'preview.c', 'queue.c', 'ranks-service.c', 'record-text.c', 'record.c', 'run-json.c', 'run.c',
  'sweep.c',
)
engine_sources += files('result-folder.c', 'signals.c', 'sources.c')
