suites += {
  'chain-arrays': files('arrays.c', '../reading.c'),
  'chain-files': files('files.c', '../reading.c'),
  'chain-following': files('following.c', '../reading.c'),
  'chain-layouts': files('layouts.c', '../reading.c', '../root/writer.c'),
  'chain-merging': files('merging.c', '../reading.c', '../root/writer.c'),
  'chain-nested': files('nested.c', '../reading.c'),
  'chain-pieces': files('pieces.c', '../reading.c'),
  'chain-real-files': files('real-files.c', '../reading.c'),
}
