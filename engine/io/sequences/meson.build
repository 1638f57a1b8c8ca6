engine_sources += files(
  'aquila-network.c', 'aquila-sections.c', 'reader.c', 'frame-pairing.c', 'frame-source.c',
  'frames.c', 'from-aquila.c', 'from-npy.c', 'from-table.c', 'row-order.c', 'sequences.c',
  'timing.c',
)
engine_dependencies += dependency('gdk-pixbuf-2.0', include_type: 'system')
