/* The kernels that sum over a whole side B [length x width], or add up chunks of sums. A side's
 * summary is B'B [width x width] for beta 2, and its column sums [1 x width] for beta 1. */
#pragma once

#include "cuda/nmf/solver.cuh"

namespace variant_nmf
{
namespace
{

/* A thread has a pack of one line of the summary. Where those are few, the block's rows are shared
 * out among several such teams. The grid is items x chunks x starts. A score needs even
 * the products @in_doubles. */
__global__ void
__launch_bounds__ (UPDATE_THREADS)
    summarise_chunks (const Factor factor, const Summary summary, const bool multiplies,
                      const bool in_doubles, const Report *reports)
{
  constexpr int32_t RUN = 8; /* Rows that are added in the solver's own precision. */
  __shared__ double by_thread[PACK][UPDATE_THREADS];
  const uint32_t n_packs = plt_divide_up (factor.rank, PACK), n_items = summary.n_lines * n_packs;
  const uint32_t across = min (n_items, UPDATE_THREADS), n_teams = UPDATE_THREADS / across;
  const uint32_t item = blockIdx.x * across + threadIdx.x % across, team = threadIdx.x / across;
  const uint32_t line = item / n_packs, k = item % n_packs * PACK;
  const size_t end =
      item < n_items && team < n_teams ? factor.length * (blockIdx.y + 1) / gridDim.y : 0;
  const real *entries = factor.of (blockIdx.z);
  double sums[PACK] = {};

  if (has_halted (reports, blockIdx.z))
    return;

  for (size_t row = factor.length * blockIdx.y / gridDim.y + team; row < end;)
    {
      Pack packs[RUN], run = {};
      real weights[RUN];

      /* Every load is made, and before any is used, so that they overlap. */
#pragma unroll
      for (int32_t step = 0; step < RUN; step++, row += n_teams)
        {
          const real *from = entries + MIN (row, end - 1) * factor.width;
          const real weight = from[line];

          packs[step] = Pack::at (from + k);
          weights[step] = row >= end ? 0 : (multiplies ? weight : 1);
        }
      if (in_doubles)
        {
#pragma unroll
          for (int32_t step = 0; step < RUN; step++)
            for (int32_t i = 0; i < PACK; i++)
              sums[i] += double{ weights[step] } * packs[step][i];
          continue;
        }
#pragma unroll
      for (int32_t step = 0; step < RUN; step++)
        for (int32_t i = 0; i < PACK; i++)
          run[i] += weights[step] * packs[step][i];
      for (int32_t i = 0; i < PACK; i++)
        sums[i] += run[i];
    }

  for (int32_t i = 0; i < PACK; i++)
    by_thread[i][threadIdx.x] = sums[i];
  __syncthreads ();
  if (team > 0 || item >= n_items)
    return;
  for (uint32_t other = 1; other < n_teams; other++)
    for (int32_t i = 0; i < PACK; i++)
      sums[i] += by_thread[i][other * across + threadIdx.x];
  for (int32_t i = 0; i < PACK; i++)
    summary.parts[((size_t{ blockIdx.z } * gridDim.y + blockIdx.y) * summary.n_lines + line)
                      * factor.width
                  + k + i] = sums[i];
}

constexpr uint32_t MAX_ADDING_WARPS = 32;

/* A block has a warp's worth of neighbouring items, and each of its warps some of the chunks. The
 * grid is items x starts. */
template <typename Part, typename Total>
__global__ void
__launch_bounds__ (MAX_ADDING_WARPS *WARP)
    add_chunks (const Part *parts, uint32_t n_chunks, size_t n_items, bool keeps_totals,
                Total *totals)
{
  __shared__ Part by_thread[MAX_ADDING_WARPS * WARP];
  const size_t item = size_t{ blockIdx.x } * WARP + threadIdx.x % WARP;
  Part sum = 0;

  if (item < n_items)
#pragma unroll 8
    for (uint32_t chunk = threadIdx.x / WARP; chunk < n_chunks; chunk += blockDim.x / WARP)
      sum += parts[(size_t{ blockIdx.y } * n_chunks + chunk) * n_items + item];
  by_thread[threadIdx.x] = sum;
  __syncthreads ();
  if (threadIdx.x >= WARP || item >= n_items)
    return;

  Total &total = totals[blockIdx.y * n_items + item];

  for (uint32_t other = WARP; other < blockDim.x; other += WARP)
    sum += by_thread[other + threadIdx.x];
  total = static_cast<Total> (keeps_totals ? total + sum : sum);
}

} // namespace
} // namespace variant_nmf
