cuda_variant_sources += []
