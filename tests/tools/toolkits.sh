#!/usr/bin/env bash
# How the build finds a CUDA Toolkit, and does without one. The toolkits here are mock-ups of the
# real ones' folders, whose nvcc compiles nothing.
# shellcheck disable=SC2317 # The tests are called by name.
set -uo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/../support/tap.bash"

source_root=$(realpath "$(dirname "$0")/../..")
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1

# make_nvcc FOLDER VERSION [COMMAND]: the command stands for compiling.
make_nvcc() {
  mkdir -p "$1/bin"
  cat >"$1/bin/nvcc" <<END
#!/bin/bash
case \$1 in
  --version) echo "Cuda compilation tools, release $2, V$2.1" ;;
  --dryrun) echo "#\\$ _HERE_=\$(dirname "\$0")" ;;
  *) ${3:-true} ;;
esac
END
  chmod +x "$1/bin/nvcc"
}

# make_libraries FOLDER NAME...
make_libraries() {
  local name
  mkdir -p "$1"
  for name in "${@:2}"; do
    touch "$1/lib$name.so"
  done
}

# finds FOLDER STATUS TEXT...: with that folder first on the path.
finds() {
  local output text status=0
  output=$(PATH=$scratch/$1:$PATH "$source_root/tools/find-cuda.py" 90) || status=$?
  echo "$output"
  ((status == $2)) || return
  for text in "${@:3}"; do
    grep -qF -- "$text" <<<"$output" || return
  done
}

a_conda_toolkit_is_found_through_a_link() {
  make_nvcc conda 12.4
  make_libraries conda/targets/x86_64-linux/lib cudart cublas cufft
  mkdir links && ln -s ../conda/bin/nvcc links/nvcc
  finds links 0 "nvcc=$scratch/conda/bin/nvcc" \
    "library=$scratch/conda/targets/x86_64-linux/lib/libcufft.so"
}

the_hpc_sdk_keeps_its_mathematics_apart() {
  make_nvcc sdk/cuda/11.8 11.8
  make_libraries sdk/cuda/11.8/lib64 cudart
  make_libraries sdk/math_libs/11.8/lib64 cublas cufft
  mkdir sdk/math_libs/11.8/include
  finds sdk/cuda/11.8/bin 0 "library=$scratch/sdk/cuda/11.8/lib64/libcudart.so" \
    "library=$scratch/sdk/math_libs/11.8/lib64/libcublas.so" \
    "flag=-I$scratch/sdk/math_libs/11.8/include"
}

an_older_host_compiler_is_taken_if_nvcc_insists() {
  make_nvcc fussy 12.0 '[[ $* == *-ccbin=*/g++-9* ]] || ! echo "error: unsupported GNU version!"'
  make_libraries fussy/lib64 cudart cublas cufft
  ln -s /bin/true fussy/bin/g++-9
  finds fussy/bin 0 "flag=-ccbin=$scratch/fussy/bin/g++-9"
}

a_toolkit_that_cannot_compile_is_named_with_its_error() {
  make_nvcc broken 12.9 '! echo "fatal error: cublas_v2.h: No such file"'
  make_libraries broken/lib64 cudart cublas cufft
  finds broken/bin 1 "cannot compile here (fatal error: cublas_v2.h"
}

an_old_toolkit_gives_a_cpu_build_that_knows_why() {
  local options=("$source_root" -Dgui=disabled -Dtests=disabled)
  make_nvcc old 11.5
  PATH=$scratch/old/bin:$PATH meson setup cpu "${options[@]}" &&
    ! grep -q plateau-cuda.so cpu/build.ninja &&
    grep -F "CUDA 11.5, and 11.8 or later is needed" cpu/kernels/cuda/config.h &&
    ! PATH=$scratch/old/bin:$PATH meson setup insisted "${options[@]}" -Dcuda=enabled
}

check a_conda_toolkit_is_found_through_a_link
check the_hpc_sdk_keeps_its_mathematics_apart
check an_older_host_compiler_is_taken_if_nvcc_insists
check a_toolkit_that_cannot_compile_is_named_with_its_error
check an_old_toolkit_gives_a_cpu_build_that_knows_why
finish
