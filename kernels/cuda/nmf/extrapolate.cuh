/* The kernels that extrapolate a factor [length x width], and keep or undo a period, with a thread
 * for each pack. The grid's second dimension is the start. Their other arrays lie as the factor
 * does. shared/nmf/extrapolation.h has the method. */
#pragma once

#include "cuda/nmf/solver.cuh"

namespace variant_nmf
{
namespace
{

/* Returns: where this thread's pack lies among all starts, or SIZE_MAX if it is beyond the end. */
__device__ __forceinline__ size_t
find_own_pack (const Factor &factor)
{
  const size_t item = (size_t{ blockIdx.x } * blockDim.x + threadIdx.x) * PACK;

  return item < factor.length * factor.width ? blockIdx.y * factor.start_stride + item : SIZE_MAX;
}

__global__ void
extrapolate_entries (const Factor factor, real *stepped, const PltNmfMethod method,
                     const real least, const Report *reports)
{
  const size_t index = find_own_pack (factor);

  if (index == SIZE_MAX || has_halted (reports, blockIdx.y))
    return;

  const real weight =
      static_cast<real> (nmf_extrapolation_weight (&reports[blockIdx.y].progress.extrapolation));
  Pack now = Pack::at (factor.entries + index), before = Pack::at (stepped + index), ahead;

  for (int32_t i = 0; i < PACK; i++)
    ahead[i] = nmf_extrapolate (method, weight, least, now[i], before[i]);
  Pack::at (factor.entries + index) = ahead;
  Pack::at (stepped + index) = now;
}

/* A start that has halted may come here again, which changes nothing. */
__global__ void
close_period (const Factor factor, real *earlier, real *stepped, const Report *reports)
{
  const size_t index = find_own_pack (factor);

  if (index == SIZE_MAX)
    return;
  if (reports[blockIdx.y].progress.extrapolation.is_undone)
    {
      const Pack kept = Pack::at (earlier + index);

      Pack::at (factor.entries + index) = kept;
      Pack::at (stepped + index) = kept;
    }
  else
    Pack::at (earlier + index) = Pack::at (factor.entries + index);
}

} // namespace
} // namespace variant_nmf
