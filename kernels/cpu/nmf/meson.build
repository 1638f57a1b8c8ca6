cpu_variant_sources += files()
