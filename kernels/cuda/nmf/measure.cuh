/* The kernels that reduce a factor [length x width] to an NmfMeasure for each component, for the
 * penalties and the stopping rule. The grid's second dimension is the start. */
#pragma once

#include "cuda/nmf/solver.cuh"

namespace variant_nmf
{
namespace
{

/* A block measures one chunk of the factor's rows into @parts, n_starts x n_chunks x width. A
 * thread has one component, and the rows are shared out among the threads that have the same.
 * @earlier is shaped like the factor; unless it is NULL, the change from it is measured. */
__global__ void
__launch_bounds__ (UPDATE_THREADS) measure_chunks (const Factor factor, const real *earlier,
                                                   NmfMeasure *parts, const Report *reports)
{
  __shared__ NmfMeasure by_thread[UPDATE_THREADS];
  const uint32_t width = factor.width, across = width < UPDATE_THREADS ? width : UPDATE_THREADS;
  const size_t first = factor.length * blockIdx.x / gridDim.x;
  const size_t end = factor.length * (blockIdx.x + 1) / gridDim.x;

  if (has_halted (reports, blockIdx.y))
    return;

  /* The width is a power of two, so every thread goes round equally often. */
  for (uint32_t k = threadIdx.x % across; k < width; k += across)
    {
      NmfMeasure own = {};

      for (size_t row = first + threadIdx.x / across; row < end; row += UPDATE_THREADS / across)
        {
          const size_t index = blockIdx.y * factor.start_stride + row * width + k;
          const double entry = factor.entries[index];

          own.sum += entry;
          own.squares += entry * entry;
          if (earlier == nullptr)
            continue;

          const double change = entry - earlier[index];

          own.change_squares += change * change;
          own.change_along += change * entry;
        }
      __syncthreads (); /* The round before may still be reading. */
      by_thread[threadIdx.x] = own;
      __syncthreads ();
      if (threadIdx.x >= across)
        continue;
      for (uint32_t other = threadIdx.x + across; other < UPDATE_THREADS; other += across)
        {
          own.sum += by_thread[other].sum;
          own.squares += by_thread[other].squares;
          own.change_squares += by_thread[other].change_squares;
          own.change_along += by_thread[other].change_along;
        }
      parts[(size_t{ blockIdx.y } * gridDim.x + blockIdx.x) * width + k] = own;
    }
}

/* Fills in @rules, n_starts x width, for a step of @side. A thread for each component. */
__global__ void
find_unit_length_rules (const Measures measures, const PltNmfSettings settings,
                        const PltNmfSide side, NmfRule *rules)
{
  const int32_t k = blockIdx.x * blockDim.x + threadIdx.x;

  if (k < measures.width)
    rules[blockIdx.y * measures.width + k] =
        nmf_unit_length_rule (&settings, side, measures.at (side, blockIdx.y, k),
                              measures.at (nmf_other_side (side), blockIdx.y, k));
}

} // namespace
} // namespace variant_nmf
