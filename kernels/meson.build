kernels_include = include_directories('.')

# A solver is written once, in terms of `real`, and compiled for each of these.
precisions = {'f32': ['-DPLT_REAL_BITS=32'], 'f64': ['-DPLT_REAL_BITS=64']}

subdir('cpu')
subdir('cuda')
