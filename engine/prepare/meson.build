engine_sources += files('dropouts.c', 'gaps.c', 'outliers.c', 'pulses.c', 'ranges.c')
