/* Programmatic dependent launch, on cards from sm_90: a kernel may start while the one before it
 * ends. A step of a large network is two short kernels, so the gaps between them count. */
#pragma once

#include "cuda/device.cuh"

/* Waits until the kernels before are done, and lets the next one start. Until then a kernel may
 * read only what was complete when the one before it made this call. */
__device__ __forceinline__ void
wait_for_prior_kernel ()
{
#if __CUDA_ARCH__ >= 900
  /* CUDA 11.8 has the instructions, but declares their functions only for relocatable code. */
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* For a @kernel that calls wait_for_prior_kernel(). */
template <typename... Parameters>
static inline bool
launch_early (PltCudaDevice *device, void (*kernel) (Parameters...), dim3 grid, uint32_t n_threads,
              size_t shared_bytes, GError **error, Parameters... arguments)
{
  cudaLaunchAttribute early = {};

  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;

  const bool overlaps = device->capability >= 90;
  const cudaLaunchConfig_t launch = { grid,           n_threads, shared_bytes,
                                      device->stream, &early,    overlaps };
  return plt_cuda_ok (cudaLaunchKernelEx (&launch, kernel, arguments...), error);
}
