engine_sources += files('parcel.c', 'ranks.c', 'threads.c')

mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
mpi_sources = files('mpi.c')
