engine_sources += files(
  'blocks.c', 'branch.c', 'cursor.c', 'file.c', 'key.c', 'recover.c', 'tree.c', 'values.c',
)
foreach name : ['libdeflate', 'liblz4', 'liblzma', 'libxxhash', 'libzstd']
  engine_dependencies += dependency(name, include_type: 'system')
endforeach
