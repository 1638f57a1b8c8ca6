/* The small kernels after a pass. They add up the tiles' sums into the margins A [n_rows x rank]
 * and B [n_columns x rank], and from those compute the next pass's tables or the objective. */
#pragma once

#include "cuda/bld/allocation.cuh"

namespace
{

constexpr int32_t MARGIN_THREADS = 256;
constexpr int32_t COMPONENT_THREADS = 512;
constexpr int32_t N_SLICES = MARGIN_THREADS / WARP;
constexpr size_t MAX_POINTS = 256; /* In one advance. */

struct Margins
{
  double *alpha;
  double *fixed_w; /* NULL, or n_rows x rank. */
  double *beta;    /* Zeros in all shards but the first. */
  double *a;       /* n_rows x stride */
  double *b;       /* n_columns x stride */
  double *a_sums;  /* Only in a team: A_+k, right after B, so that one sum takes both. */
  double *terms;   /* One for each block of score_margins(). */
};

/* What the host reads after an advance. */
struct Record
{
  PltBldProgress progress;
  size_t n_points;
  PltPoint points[MAX_POINTS];
};

/* A block finds 32 neighbouring items of A or, past @n_row_blocks, of B. Each of its warps adds
 * a slice of the tiles' sums, as there may be thousands. */
template <typename Sum>
__global__ void
sum_margins (Allocation allocation, Margins margins, uint32_t n_row_blocks, const PltHalt *halt)
{
  __shared__ double by_slice[N_SLICES][WARP];
  const bool of_rows = blockIdx.x < n_row_blocks;
  const uint32_t lane = threadIdx.x % WARP, slice = threadIdx.x / WARP;
  const size_t item = (size_t) (blockIdx.x - (of_rows ? 0 : n_row_blocks)) * WARP + lane;
  const size_t n_items = (of_rows ? allocation.n_rows : allocation.n_columns) * allocation.stride;
  const size_t n_parts = of_rows ? allocation.tiling.n_column_bands : allocation.tiling.n_row_bands;
  const Sum *parts = static_cast<Sum *> (of_rows ? allocation.row_sums : allocation.column_sums);
  double total = 0;

  if (*halt != PLT_HALT_NONE)
    return;
  if (item < n_items)
#pragma unroll 4
    for (size_t part = slice; part < n_parts; part += N_SLICES)
      total += parts[part * n_items + item];
  by_slice[slice][lane] = total;
  __syncthreads ();

  const size_t k = item % allocation.stride;

  if (slice > 0 || item >= n_items || k >= allocation.rank)
    return;
  for (int32_t i = 1; i < N_SLICES; i++)
    total += by_slice[i][lane];
  if (of_rows)
    margins.a[item] = margins.alpha[item / allocation.stride] + total;
  else
    margins.b[item] = margins.beta[k] + total;
}

/* A_+k. The whole block must call it. */
__device__ __forceinline__ double
sum_component (const Allocation &allocation, const Margins &margins, size_t k)
{
  double total = 0;

  for (size_t i = threadIdx.x; i < allocation.n_rows; i += blockDim.x)
    total += margins.a[i * allocation.stride + k];
  return block_sum (total);
}

/* A block for each component. */
__global__ void
__launch_bounds__ (COMPONENT_THREADS) sum_components (Allocation allocation, Margins margins)
{
  const double total = sum_component (allocation, margins, blockIdx.x);

  if (threadIdx.x == 0)
    margins.a_sums[blockIdx.x] = total;
}

/* A_+k over all shards. The whole block must call it. */
__device__ __forceinline__ double
whole_component (const Allocation &allocation, const Margins &margins, size_t k)
{
  return margins.a_sums != nullptr ? margins.a_sums[k] : sum_component (allocation, margins, k);
}

/* A block for each column of minus, and then a thread for each item of psi(B). */
__global__ void
__launch_bounds__ (COMPONENT_THREADS)
    build_tables (Allocation allocation, Margins margins, const PltHalt *halt)
{
  const size_t stride = allocation.stride;

  if (*halt != PLT_HALT_NONE)
    return;
  if (blockIdx.x < stride)
    {
      const size_t k = blockIdx.x;
      const double psi_sum = plt_digamma (whole_component (allocation, margins, k));

      for (size_t i = threadIdx.x; i < allocation.n_rows; i += blockDim.x)
        {
          real &minus = allocation.minus[i * stride + k];

          if (k >= allocation.rank)
            minus = PLT_BLD_PADDING;
          else if (margins.fixed_w != nullptr)
            minus = (real) plt_bld_fixed_minus (margins.fixed_w[i * allocation.rank + k]);
          else
            minus = (real) (psi_sum - plt_digamma (margins.a[i * stride + k]));
        }
      return;
    }

  const size_t item = thread_index () - stride * blockDim.x;

  if (item < allocation.n_columns * stride && item % stride < allocation.rank)
    allocation.psi_b[item] = (real) plt_digamma (margins.b[item]);
}

/* A block for each component's terms, and then a thread for each column's. Only one shard
 * @counts_common terms. */
__global__ void
__launch_bounds__ (COMPONENT_THREADS)
    score_margins (Allocation allocation, Margins margins, PltBldConstants constants,
                   bool counts_common, const PltHalt *halt)
{
  const size_t stride = allocation.stride;
  double terms = 0;

  if (*halt != PLT_HALT_NONE)
    return;
  if (blockIdx.x < allocation.rank && margins.fixed_w != nullptr)
    for (size_t i = threadIdx.x; i < allocation.n_rows; i += blockDim.x)
      terms -= (margins.a[i * stride + blockIdx.x] - margins.alpha[i])
               * plt_bld_fixed_minus (margins.fixed_w[i * allocation.rank + blockIdx.x]);
  else if (blockIdx.x < allocation.rank)
    {
      const double a_sum = whole_component (allocation, margins, blockIdx.x);

      for (size_t i = threadIdx.x; i < allocation.n_rows; i += blockDim.x)
        terms += plt_log_gamma (margins.a[i * stride + blockIdx.x]);
      if (threadIdx.x == 0 && counts_common)
        terms -= plt_log_gamma (a_sum);
    }
  else
    {
      const size_t column = thread_index () - allocation.rank * blockDim.x;

      if (column < allocation.n_columns && counts_common)
        terms = plt_bld_column_term (&constants, margins.b + column * stride, allocation.rank);
    }

  terms = block_sum (terms);
  if (threadIdx.x == 0)
    margins.terms[blockIdx.x] = terms;
}

/* The whole block must call it. */
__device__ __forceinline__ double
add_terms (const double *terms, size_t n_terms)
{
  double total = 0;

  for (size_t i = threadIdx.x; i < n_terms; i += blockDim.x)
    total += terms[i];
  return block_sum (total);
}

/* One block replaces the first term by the sum of all. */
__global__ void
gather_terms (double *terms, size_t n_terms)
{
  const double total = add_terms (terms, n_terms);

  if (threadIdx.x == 0)
    *terms = total;
}

/* One block adds up the objective, records it and applies the stopping rule. */
__global__ void
judge (const double *terms, size_t n_terms, double offset, PltBldStopping stopping,
       int64_t iteration, Record *record)
{
  if (record->progress.halt != PLT_HALT_NONE)
    return;

  const double total = add_terms (terms, n_terms);

  if (threadIdx.x == 0)
    {
      const PltPoint point = { iteration, offset + total };

      record->points[record->n_points++] = point;
      plt_bld_judge (&record->progress, &stopping, point);
    }
}

} /* namespace */
