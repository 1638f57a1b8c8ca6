/* The kernels that step a factor [length x width] in place, by multiplicative updates or HALS,
 * from a pass's sums and the other side's summary. Masked HALS reads X itself. The grid's second
 * dimension is the start. */
#pragma once

#include "cuda/nmf/solver.cuh"

namespace variant_nmf
{
namespace
{

/* An array shaped like a factor, still to be added up over its chunks. */
struct ChunkedSums
{
  const real *values;
  uint32_t n_chunks;
  size_t chunk_stride;
  size_t row_stride; /* 0 if all rows have the same sums. */

  template <int32_t N> __device__ __forceinline__ Run<N> at (size_t row, int32_t k) const
  {
    const real *from = values + blockIdx.y * n_chunks * chunk_stride + row * row_stride + k;
    Run<N> sums = {};

#pragma unroll 8
    for (uint32_t chunk = 0; chunk < n_chunks; chunk++)
      {
        Run<N> part = Run<N>::at (from + chunk * chunk_stride);

        for (int32_t i = 0; i < N; i++)
          sums[i] += part[i];
      }
    return sums;
  }
};

/* A pack of A B'B, for @row of A and @products from that pack's column on. */
__device__ __forceinline__ Pack
multiply_row (const Factor &factor, const real *row, const real *products)
{
  Pack sums = {};

#pragma unroll 8
  for (int32_t r = 0; r < factor.rank; r++)
    {
      Pack pack = Pack::at (products + r * factor.width);

      for (int32_t i = 0; i < PACK; i++)
        sums[i] += row[r] * pack[i];
    }
  return sums;
}

/* A thread for each pack, and whole rows in a block. With @products, the denominators are A B'B. */
__global__ void
__launch_bounds__ (UPDATE_THREADS)
    multiply_entries (const Factor factor, const Rules rules, const ChunkedSums numerators,
                      const ChunkedSums denominators, const real *products, const Report *reports)
{
  const uint32_t width = factor.width, k = threadIdx.x * PACK % width;
  const size_t row =
      size_t{ blockIdx.x } * (UPDATE_THREADS * PACK / width) + threadIdx.x * PACK / width;
  const bool has_pack = row < factor.length && static_cast<int32_t> (k) < factor.rank;
  real *entries = factor.of (blockIdx.y) + row * width;
  Pack pack = {};

  if (has_halted (reports, blockIdx.y))
    return;
  if (has_pack)
    {
      Pack above = numerators.at<PACK> (row, k);
      Pack below =
          products != nullptr
              ? multiply_row (factor, entries, products + blockIdx.y * factor.rank * width + k)
              : denominators.at<PACK> (row, k);

      pack = Pack::at (entries + k);
      for (int32_t i = 0; i < PACK; i++)
        pack[i] = nmf_multiplicative_step (rules.at (factor, blockIdx.y, k + i),
                                           rules.common.exponent == 1, pack[i], above[i], below[i]);
    }
  __syncthreads ();
  if (has_pack)
    Pack::at (entries + k) = pack;
}

/* HALS, with a warp for each row. Component k is only ever touched by lane k % WARP, so the lanes
 * need no barrier to see the newest values. */
__global__ void
hals_step_rows (const Factor factor, const Rules rules, const ChunkedSums wanted,
                const real *__restrict__ summary, const Report *reports)
{
  constexpr size_t WARPS = UPDATE_THREADS / WARP;
  const real *products = summary + size_t{ blockIdx.y } * factor.rank * factor.width;
  const int32_t lane = threadIdx.x % WARP;

  if (has_halted (reports, blockIdx.y))
    return;

  const int32_t n_sweeps = nmf_count_sweeps (&reports[blockIdx.y].progress.extrapolation);

  for (size_t row = blockIdx.x * WARPS + threadIdx.x / WARP; row < factor.length;
       row += gridDim.x * WARPS)
    {
      real *entries = factor.of (blockIdx.y) + row * factor.width;
      real own_wanted = 0;

      for (int32_t step = 0, k = 0; step < n_sweeps * factor.rank;
           step++, k = k + 1 < factor.rank ? k + 1 : 0)
        {
          real fitted = 0;

          if (k % WARP == 0 && k + lane < factor.rank)
            own_wanted = wanted.at<1> (row, k + lane)[0];
          for (int32_t r = lane; r < factor.rank; r += WARP)
            fitted += products[k * factor.width + r] * entries[r];
          fitted = lanes_sum (fitted);
          if (k % WARP == lane)
            {
              const NmfRule rule = rules.at (factor, blockIdx.y, k);
              const real slope = nmf_slope (rule, entries[k], own_wanted, fitted);

              entries[k] = nmf_hals_step (rule, entries[k], slope, products[k * factor.width + k]);
            }
        }
    }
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
hals_step_masked_rows (const Pass pass, const Rules rules, real *all_residuals,
                       const Report *reports)
{
  const real *others = pass.other.of (blockIdx.y);
  real *residuals =
      all_residuals + (size_t{ blockIdx.y } * gridDim.x + blockIdx.x) * pass.other.length;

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

          const NmfRule rule = rules.at (pass.own, blockIdx.y, k);
          const real slope = nmf_slope (rule, entry, block_sum (pull), 0);
          const real next = nmf_hals_step (rule, entry, slope, block_sum (curvature));

          change = next - entry;
          if (threadIdx.x == 0)
            entries[k] = next;
        }
    }
}

} // namespace
} // namespace variant_nmf
