cpu_dependencies = [
  glib, libm,
  dependency('openmp'),
  dependency('openblas', include_type: 'system'),
  dependency('lapacke', include_type: 'system'),
  dependency('fftw3', include_type: 'system'),
]

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-march=x86-64-v3'],
    'avx512': ['-march=x86-64-v4', '-mprefer-vector-width=512'],
  }
endif

# What a job's folder may add to: compiled once; for each instruction set and precision; and for
# each instruction set in float64 alone.
cpu_sources = files('../team.c', 'device.c', 'pool.c')
cpu_variant_sources = files('../solvers.c', 'learning.c')
cpu_float64_sources = []
subdir('mtrnn')
subdir('autoencoder')
subdir('nmf')
subdir('bld')
subdir('mcmc')

cpu_variants = []
foreach isa, isa_args : instruction_sets
  foreach precision, precision_args : precisions
    variant = precision + '_' + isa
    cpu_variants += static_library('cpu-' + variant,
      cpu_variant_sources, precision == 'f64' ? cpu_float64_sources : [],
      c_args: [isa_args, precision_args, '-DPLT_VARIANT_NAME=' + variant,
               '-fno-math-errno', '-fno-trapping-math', '-ffp-contract=fast'],
      include_directories: kernels_include, dependencies: cpu_dependencies)
  endforeach
endforeach

kernels_dep = declare_dependency(
  link_with: static_library('kernels', cpu_sources, link_whole: cpu_variants,
    include_directories: kernels_include, dependencies: cpu_dependencies),
  include_directories: kernels_include,
  sources: backend_abi,
  dependencies: cpu_dependencies,
)
