engine_sources += files('device.c', 'iterate.c', 'job.c', 'report.c')
