/* The kernels that step a factor. The grid's second dimension is the start. */
#pragma once

#include "cuda/nmf/solver.cuh"
#include "cuda/reduce.cuh"

namespace variant_nmf
{
namespace
{

constexpr int32_t COMPONENT_THREADS = 1024;

/* An array shaped like a factor, still to be added up over its chunks. */
struct ChunkedSums
{
  const real *values;
  uint32_t n_chunks;
  size_t chunk_stride;
  size_t row_stride; /* 0 if all rows have the same sums. */

  __device__ __forceinline__ real at (size_t row, int32_t k) const
  {
    const real *from = values + blockIdx.y * n_chunks * chunk_stride + row * row_stride + k;
    real sum = 0;

#pragma unroll 8
    for (uint32_t chunk = 0; chunk < n_chunks; chunk++)
      sum += from[chunk * chunk_stride];
    return sum;
  }
};

/* The whole block must call it, with each thread's share. */
__device__ __forceinline__ void
store_part (const Parts &parts, double share)
{
  const double sum = block_sum (share);

  if (threadIdx.x == 0)
    parts.values[blockIdx.y * parts.n + blockIdx.x] = sum;
}

/* The sum of component @k, times component @r unless that is negative. For a whole block. */
__device__ __forceinline__ double
sum_component (const Factor &factor, int32_t k, int32_t r)
{
  const real *entries = factor.of (blockIdx.y);
  double sum = 0;

#pragma unroll 8
  for (size_t row = threadIdx.x; row < factor.length; row += blockDim.x)
    sum +=
        double{ entries[row * factor.width + k] } * (r < 0 ? 1 : entries[row * factor.width + r]);
  return block_sum (sum);
}

/* A block for each component. */
__global__ void
__launch_bounds__ (COMPONENT_THREADS) sum_components (const Factor factor, real *summary)
{
  const double sum = sum_component (factor, blockIdx.x, -1);

  if (threadIdx.x == 0)
    summary[size_t{ blockIdx.y } * factor.rank * factor.width + blockIdx.x] =
        static_cast<real> (sum);
}

/* A thread for each entry. */
__global__ void
multiply_entries (const Factor factor, const NmfRule rule, const ChunkedSums numerators,
                  const ChunkedSums denominators, const Report *reports)
{
  const size_t i = size_t{ blockIdx.x } * UPDATE_THREADS + threadIdx.x;
  const size_t row = i / factor.width;
  const int32_t k = i % factor.width;
  real *entries = factor.of (blockIdx.y);

  if (has_halted (reports, blockIdx.y) || row >= factor.length || k >= factor.rank)
    return;
  entries[i] = nmf_multiplicative_step (rule, rule.exponent == 1, entries[i],
                                        numerators.at (row, k), denominators.at (row, k));
}

/* HALS, with a warp for each row. Component k is only ever touched by lane k % WARP, so the lanes
 * need no barrier to see the newest values. */
__global__ void
sweep_rows (const Factor factor, const NmfRule rule, const ChunkedSums wanted,
            const real *__restrict__ summary, const Parts violations, const Report *reports)
{
  constexpr size_t WARPS = UPDATE_THREADS / WARP;
  const real *products = summary + size_t{ blockIdx.y } * factor.rank * factor.width;
  const int32_t lane = threadIdx.x % WARP;
  double violation = 0;

  if (has_halted (reports, blockIdx.y))
    return;

  for (size_t row = blockIdx.x * WARPS + threadIdx.x / WARP; row < factor.length;
       row += gridDim.x * WARPS)
    {
      real *entries = factor.of (blockIdx.y) + row * factor.width;
      real own_wanted = 0;

      for (int32_t k = 0; k < factor.rank; k++)
        {
          real fitted = 0;

          if (k % WARP == 0 && k + lane < factor.rank)
            own_wanted = wanted.at (row, k + lane);
          for (int32_t r = lane; r < factor.rank; r += WARP)
            fitted += products[k * factor.width + r] * entries[r];
          fitted = lanes_sum (fitted);
          if (k % WARP == lane)
            {
              const real slope = nmf_slope (rule, entries[k], own_wanted, fitted);

              violation += nmf_violation (entries[k], slope);
              entries[k] = nmf_hals_step (rule, entries[k], slope, products[k * factor.width + k]);
            }
        }
    }
  store_part (violations, violation);
}

/* Sets @residuals to a line of X less its fit. A thread only ever touches its own of them. */
__device__ __forceinline__ void
find_residuals (const Pass &pass, size_t line, const real *entries, real *residuals)
{
  const real *others = pass.other.of (blockIdx.y);

  for (size_t q = threadIdx.x; q < pass.other.length; q += UPDATE_THREADS)
    {
      real x = 0, y = 0;

      if (pass.x != nullptr)
        x = pass.x[line * pass.own_stride + q * pass.other_stride];
      else
        nmf_unpack_line (pass.lines, line, q, 1, &x, 1);
      for (int32_t k = 0; k < pass.own.rank; k++)
        y += entries[k] * others[q * pass.own.width + k];
      residuals[q] = x - y;
    }
}

/* HALS where entries are missing, with a block for each row. It keeps the row's residuals up to
 * date, which are NaN where X is, in place of a B'B for every row. */
__global__ void
sweep_masked_rows (const Pass pass, const NmfRule rule, real *all_residuals, const Parts violations,
                   const Report *reports)
{
  const real *others = pass.other.of (blockIdx.y);
  real *residuals =
      all_residuals + (size_t{ blockIdx.y } * gridDim.x + blockIdx.x) * pass.other.length;
  double violation = 0;

  if (has_halted (reports, blockIdx.y))
    return;

  for (size_t row = blockIdx.x; row < pass.own.length; row += gridDim.x)
    {
      real *entries = pass.own.of (blockIdx.y) + row * pass.own.width;
      real change = 0; /* In the component before, which the residuals have yet to take in. */

      find_residuals (pass, row, entries, residuals);
      for (int32_t k = 0; k < pass.own.rank; k++)
        {
          const real entry = entries[k]; /* Read before the barriers, and written after. */
          real pull = 0, curvature = 0;

          for (size_t q = threadIdx.x; q < pass.other.length; q += UPDATE_THREADS)
            {
              const real *other = others + q * pass.own.width;
              const real residual = residuals[q] -= change * other[max (k - 1, 0)];

              pull += nmf_if_observed (residual, residual * other[k]);
              curvature += nmf_if_observed (residual, other[k] * other[k]);
            }

          const real slope = nmf_slope (rule, entry, block_sum (pull), 0);
          const real next = nmf_hals_step (rule, entry, slope, block_sum (curvature));

          change = next - entry;
          if (threadIdx.x == 0)
            {
              violation += nmf_violation (entry, slope);
              entries[k] = next;
            }
        }
    }
  store_part (violations, violation);
}

} // namespace
} // namespace variant_nmf
