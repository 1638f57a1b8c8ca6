engine_sources += files('devices.c')
