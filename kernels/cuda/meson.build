nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
if not nvcc.found()
  subdir_done()
endif

fs = import('fs')
toolkit_lib = fs.parent(fs.parent(nvcc.full_path())) / 'lib64'
cuda_libraries = [glib]
foreach name : ['cudart', 'cublas', 'cufft']
  cuda_libraries += cc.find_library(name, dirs: fs.is_dir(toolkit_lib) ? toolkit_lib : [])
endforeach

nvcc_args = [
  '-std=c++17', '-O3', '-Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra,-Wno-unused-parameter',
  '-Xfatbin=-compress-all', '-DGETTEXT_PACKAGE="plateau"',
  '-I' + meson.project_source_root() / 'kernels',
  '-isystem', glib.get_variable('includedir') / 'glib-2.0',
  '-isystem', glib.get_variable('libdir') / 'glib-2.0' / 'include',
]
if get_option('werror')
  nvcc_args += ['-Werror=all-warnings', '-Xcompiler=-Werror']
endif
foreach number : get_option('gpu_architectures')
  nvcc_args += '-gencode=arch=compute_@0@,code=[sm_@0@,compute_@0@]'.format(number)
endforeach

# What a job's folder may add to, as paths from here: compiled for each precision, and in float64
# alone.
cuda_variant_sources = ['../solvers.c', 'descent.cu']
cuda_float64_sources = ['device.cu', 'nccl.cu', 'team.cu']
subdir('mtrnn')
subdir('autoencoder')
subdir('nmf')
subdir('bld')
subdir('mcmc')

# Meson's own CUDA support misses changes to headers, so nvcc is run by hand with a depfile.
cuda_objects = []
foreach precision, precision_args : precisions
  foreach source : cuda_variant_sources + (precision == 'f64' ? cuda_float64_sources : [])
    object = '@0@-@1@.o'.format(source.underscorify(), precision)
    cuda_objects += custom_target(object, input: source, output: object, depfile: object + '.d',
      command: [nvcc, nvcc_args, precision_args, '-DPLT_VARIANT_NAME=@0@_cuda'.format(precision),
                '-x', 'cu', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
  endforeach
endforeach
