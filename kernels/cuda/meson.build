# The programs give this reason when a GPU is asked for.
no_cuda_reason = 'the build was told to leave it out'
has_cuda = false
if get_option('cuda').allowed()
  toolkit = run_command(find_program('../../tools/find-cuda.py'), get_option('gpu_architectures'),
                        check: false)
  has_cuda = toolkit.returncode() == 0
  no_cuda_reason = has_cuda ? '' : toolkit.stdout().strip()
  get_option('cuda').require(has_cuda, error_message: no_cuda_reason)
endif
cuda_config = configuration_data()
cuda_config.set_quoted('PLT_NO_CUDA_REASON', no_cuda_reason.replace('\\', '/'))
configure_file(output: 'config.h', configuration: cuda_config)
if not has_cuda
  message('Plateau is built without CUDA: @0@.'.format(no_cuda_reason))
  subdir_done()
endif

fs = import('fs')
toolkit_flags = []
cuda_libraries = [glib]
cuda_library_dirs = []
foreach line : toolkit.stdout().strip().split('\n')
  key = line.split('=')[0]
  value = line.replace(key + '=', '')
  if key == 'nvcc'
    nvcc = find_program(value)
  elif key == 'flag'
    toolkit_flags += value
  else
    cuda_libraries += cc.find_library(fs.stem(value).substring(3), dirs: fs.parent(value))
    if fs.parent(value) not in cuda_library_dirs and not value.startswith('/usr/lib')
      cuda_library_dirs += fs.parent(value)
    endif
  endif
endforeach

nvcc_args = [
  toolkit_flags, '-include', meson.current_source_dir() / 'prelude.cuh',
  '-std=c++17', '-O3', '-Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra,-Wno-unused-parameter',
  '-Xfatbin=-compress-all', '-DGETTEXT_PACKAGE="plateau"',
  '-I' + meson.project_source_root() / 'kernels', '-I' + meson.project_build_root() / 'kernels',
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
      depends: source == 'device.cu' ? backend_abi : [],
      command: [nvcc, nvcc_args, precision_args, '-DPLT_VARIANT_NAME=@0@_cuda'.format(precision),
                '-x', 'cu', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
  endforeach
endforeach
