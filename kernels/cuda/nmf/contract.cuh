/* The passes over X that need W H, which is never written to memory.
 *
 * W and H' are both "sides": length x width, where the width is the rank padded with zeros. One
 * kernel serves either, summing over the other. */
#pragma once

#include "cuda/device.cuh"
#include "math/nmf-progress.h"
#include "math/nmf.h"

#define NmfPass PLT_VARIANT (NmfPass)
#define plt_nmf_plan_pass PLT_VARIANT (plt_nmf_plan_pass)
#define plt_nmf_launch_pass PLT_VARIANT (plt_nmf_launch_pass)

constexpr int32_t NMF_MIN_WIDTH = 8;

/* A power of two, so that few kernels need compiling. */
constexpr int32_t
nmf_width (size_t rank)
{
  int32_t width = NMF_MIN_WIDTH;

  while (static_cast<size_t> (width) < rank)
    width *= 2;
  return width;
}

enum class NmfSum
{
  KL_NUMERATORS,
  NUMERATORS_AND_DENOMINATORS,
  DIVERGENCE,
};

struct NmfPass
{
  NmfSum sum;
  NmfLoss loss;
  real beta;
  int32_t width;
  const real *own, *other;
  size_t own_length, other_length;
  const real *x;
  size_t own_stride, other_stride; /* In X; one of them is 1. */

  /* From plt_nmf_plan_pass(). The other side is cut into chunks, so as to fill the card. */
  uint32_t n_row_blocks, n_chunks;
  size_t chunk_length;

  /* Out, whichever the sum calls for. */
  real *numerators, *denominators; /* n_chunks x own_length x width */
  double *divergences;             /* n_chunks x n_row_blocks */
};

bool plt_nmf_plan_pass (const PltCudaDevice *device, NmfPass *pass, GError **error);

/* The pass does nothing if @progress, which is on the card and may be NULL, has halted. */
void plt_nmf_launch_pass (const PltCudaDevice *device, const NmfPass &pass,
                          const NmfProgress *progress);

__device__ __forceinline__ bool
nmf_has_halted (const NmfProgress *progress)
{
  return progress != nullptr && progress->halt != PLT_HALT_NONE;
}
