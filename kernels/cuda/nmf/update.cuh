/* The small kernels of an iteration: those that step a factor, and those that judge the run. */
#pragma once

#include "cuda/nmf/contract.cuh"
#include "cuda/reduce.cuh"

namespace
{

constexpr int32_t THREADS = 256;
constexpr int32_t COMPONENT_THREADS = 1024;

/* Points that the card keeps between two readings. */
constexpr int64_t MAX_POINTS = 4096;

struct Factor
{
  real *entries; /* length x width */
  size_t length;
  int32_t rank, width;
};

/* An array shaped like a factor, still to be added up over its chunks. */
struct ChunkedSums
{
  const real *values;
  uint32_t n_chunks;
  size_t row_stride; /* 0 if all rows have the same sums. */
};

/* Partial sums of one number, a block's each. */
struct Parts
{
  double *values;
  size_t n;
};

/* What the host reads after an advance. */
struct Report
{
  NmfProgress progress;
  PltNmfScore score; /* The latest. */
  int64_t n_points;  /* Since the start. Point i is kept in place i % MAX_POINTS. */
};

__device__ __forceinline__ real
add_chunks (const ChunkedSums &sums, size_t length, size_t row, int32_t k)
{
  const real *from = sums.values + row * sums.row_stride + k;
  real sum = 0;

#pragma unroll 8
  for (uint32_t chunk = 0; chunk < sums.n_chunks; chunk++)
    sum += from[chunk * length * sums.row_stride];
  return sum;
}

__device__ __forceinline__ double
add_parts (const Parts &parts)
{
  double sum = 0;

  for (size_t i = threadIdx.x; i < parts.n; i += blockDim.x)
    sum += parts.values[i];
  return block_sum (sum);
}

/* A block for each component. */
__global__ void
__launch_bounds__ (COMPONENT_THREADS) sum_components (const Factor factor, real *sums)
{
  double sum = 0;

#pragma unroll 8
  for (size_t row = threadIdx.x; row < factor.length; row += blockDim.x)
    sum += factor.entries[row * factor.width + blockIdx.x];
  sum = block_sum (sum);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = static_cast<real> (sum);
}

__global__ void
sum_penalties (const Factor factor, const PltNmfPenalty penalty, double *by_block)
{
  double sum = 0;

  for (size_t i = size_t{ blockIdx.x } * THREADS + threadIdx.x; i < factor.length * factor.width;
       i += size_t{ gridDim.x } * THREADS)
    sum += nmf_penalty (penalty, factor.entries[i]);
  sum = block_sum (sum);
  if (threadIdx.x == 0)
    by_block[blockIdx.x] = sum;
}

/* A thread for each entry. */
__global__ void
multiply_entries (const Factor factor, const NmfRule rule, const ChunkedSums numerators,
                  const ChunkedSums denominators, const NmfProgress *progress)
{
  const size_t i = size_t{ blockIdx.x } * THREADS + threadIdx.x;
  const size_t row = i / factor.width;
  const int32_t k = i % factor.width;

  if (nmf_has_halted (progress) || row >= factor.length || k >= factor.rank)
    return;
  factor.entries[i] = nmf_multiplicative_step (rule, rule.exponent == 1, factor.entries[i],
                                               add_chunks (numerators, factor.length, row, k),
                                               add_chunks (denominators, factor.length, row, k));
}

/* HALS, with a warp for each row. Component k is only ever touched by lane k % WARP, so the lanes
 * need no barrier to see the newest values. @products is B'B, with rows a width apart. */
__global__ void
sweep_rows (const Factor factor, const NmfRule rule, const real *__restrict__ wanted,
            const real *__restrict__ products, double *violation_by_block,
            const NmfProgress *progress)
{
  constexpr size_t WARPS = THREADS / WARP;
  const int32_t lane = threadIdx.x % WARP;
  double violation = 0;

  if (nmf_has_halted (progress))
    return;

  for (size_t row = blockIdx.x * WARPS + threadIdx.x / WARP; row < factor.length;
       row += gridDim.x * WARPS)
    {
      real *entries = factor.entries + row * factor.width;

      for (int32_t k = 0; k < factor.rank; k++)
        {
          real fitted = 0;

          for (int32_t r = lane; r < factor.rank; r += WARP)
            fitted += products[k * factor.width + r] * entries[r];
          fitted = lanes_sum (fitted);
          if (k % WARP != lane)
            continue;

          const real slope = nmf_slope (rule, entries[k], wanted[row * factor.width + k], fitted);
          violation += nmf_violation (entries[k], slope);
          entries[k] = nmf_hals_step (rule, entries[k], slope, products[k * factor.width + k]);
        }
    }
  violation = block_sum (violation);
  if (threadIdx.x == 0)
    violation_by_block[blockIdx.x] = violation;
}

/* One block. */
__global__ void
note_iteration (Report *report, const PltNmfSettings settings, const Parts violations)
{
  const double violation = add_parts (violations);

  if (threadIdx.x == 0 && !nmf_has_halted (&report->progress))
    nmf_note_iteration (&report->progress, &settings, violation);
}

/* One block. With no @points, it gives the score and leaves the run as it was. */
__global__ void
note_score (Report *report, const PltNmfSettings settings, const Parts divergences,
            const Parts penalties, PltPoint *points)
{
  const double divergence = add_parts (divergences);
  const PltNmfScore score = { divergence, divergence + add_parts (penalties) };

  if (threadIdx.x != 0)
    return;
  report->score = score;
  if (points != nullptr && !nmf_has_halted (&report->progress))
    points[report->n_points++ % MAX_POINTS] = nmf_note_score (&report->progress, &settings, score);
}

} // namespace
