engine_sources += files(
  'csv-writer.c', 'fast-float.cpp', 'file.c', 'json.c', 'name-words.c', 'parse-number.c',
  'parts.c', 'pipes.c', 'reading.c', 'save.c', 'scratch.c', 'sha256.c', 'staging.c', 'text.c',
)
engine_dependencies += dependency('libarchive', include_type: 'system')
meson.get_compiler('cpp').has_header('fast_float/fast_float.h', required: true)
