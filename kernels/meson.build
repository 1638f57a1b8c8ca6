kernels_include = include_directories('.')

# A solver is written once, in terms of `real`, and compiled for each of these.
precisions = {'f32': ['-DPLT_REAL_BITS=32'], 'f64': ['-DPLT_REAL_BITS=64']}

# A module that was built from other headers than the program's is refused.
backend_abi = custom_target(output: 'abi.h', depfile: 'abi.h.d',
  command: [find_program('../tools/hash-interface.py'), meson.current_source_dir(), '@OUTPUT@',
            '@DEPFILE@', 'backend.h', 'card.h', 'team.h',
            'shared/autoencoder/ops.h', 'shared/bld/ops.h',
            'shared/mcmc/ops.h', 'shared/mtrnn/ops.h', 'shared/nmf/ops.h'])

subdir('cpu')
subdir('cuda')
