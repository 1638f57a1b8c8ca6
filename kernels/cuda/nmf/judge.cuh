/* The kernels that score a start and decide when it halts. The grid's second dimension is the
 * start. */
#pragma once

#include "cuda/nmf/update.cuh"

namespace variant_nmf
{
namespace
{

__device__ __forceinline__ double
add_parts (const Parts &parts)
{
  double sum = 0;

  for (size_t i = threadIdx.x; i < parts.n; i += blockDim.x)
    sum += parts.values[blockIdx.y * parts.n + i];
  return block_sum (sum);
}

__global__ void
sum_penalties (const Factor factor, const PltNmfPenalty penalty, const Parts parts)
{
  const real *entries = factor.of (blockIdx.y);
  double sum = 0;

  for (size_t i = size_t{ blockIdx.x } * blockDim.x + threadIdx.x; i < factor.length * factor.width;
       i += size_t{ gridDim.x } * blockDim.x)
    sum += nmf_penalty (penalty, entries[i]);
  store_part (parts, sum);
}

/* The divergence of W H from zeros: the sum of W H, with a block for each component; or half the
 * sum of its squares, with a block for each pair. */
__global__ void
sum_from_zeros (const Factor w, const Factor h, const NmfLoss loss, const Parts parts)
{
  const int32_t k = blockIdx.x % w.rank;
  const int32_t r = loss == NMF_FROBENIUS ? static_cast<int32_t> (blockIdx.x / w.rank) : -1;
  const double of_w = sum_component (w, k, r), of_h = sum_component (h, k, r);

  if (threadIdx.x == 0)
    parts.values[blockIdx.y * parts.n + blockIdx.x] = of_w * of_h / (r < 0 ? 1 : 2);
}

/* One block for each start. */
__global__ void
note_iteration (Report *reports, const PltNmfSettings settings, const Parts violations)
{
  const double violation = add_parts (violations);

  if (threadIdx.x == 0 && !has_halted (reports, blockIdx.y))
    nmf_note_iteration (&reports[blockIdx.y].progress, &settings, violation);
}

/* Likewise. With no @points, it gives the score and leaves the run as it was. */
__global__ void
note_score (Report *reports, const PltNmfSettings settings, const Parts divergences,
            const Parts from_zeros, const Parts penalties, PltPoint *points)
{
  const double listed = add_parts (divergences), divergence = listed + add_parts (from_zeros);
  const PltNmfScore score = nmf_score (divergence, add_parts (penalties));
  Report &report = reports[blockIdx.y];

  if (threadIdx.x != 0)
    return;
  report.score = score;
  if (points != nullptr && !has_halted (reports, blockIdx.y))
    points[report.n_points++ * gridDim.y + blockIdx.y] =
        nmf_note_score (&report.progress, &settings, score);
}

__global__ void
forget_points (Report *reports)
{
  reports[threadIdx.x].n_points = 0;
}

} // namespace
} // namespace variant_nmf
