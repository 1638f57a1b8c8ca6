/* The kernels that score a start and decide when it halts. The grid's second dimension is the
 * start. */
#pragma once

#include "cuda/nmf/solver.cuh"

namespace variant_nmf
{
namespace
{

__device__ __forceinline__ double
add_summary (const Summary &summary, size_t n_items, size_t item)
{
  double sum = 0;

#pragma unroll 8
  for (uint32_t chunk = 0; chunk < summary.n_chunks; chunk++)
    sum += summary.parts[(size_t{ blockIdx.y } * summary.n_chunks + chunk) * n_items + item];
  return sum;
}

/* The divergence of W H from zeros is the sum of its entries, or half that of their squares. A
 * thread for each item of the summaries. */
__global__ void
sum_from_zeros (const Summary w, const Summary h, size_t n_items, double beta, const Parts parts)
{
  const size_t item = size_t{ blockIdx.x } * blockDim.x + threadIdx.x;

  parts.store (
      blockIdx.y, blockIdx.x,
      item < n_items ? add_summary (w, n_items, item) * add_summary (h, n_items, item) / beta : 0);
}

/* One block for each start. */
__global__ void
add_parts (const Parts parts, double *totals)
{
  const double total = parts.total (blockIdx.y);

  if (threadIdx.x == 0)
    totals[blockIdx.y] = total;
}

/* A thread for each start. */
__global__ void
count_iteration (Report *reports)
{
  if (!has_halted (reports, threadIdx.x))
    reports[threadIdx.x].progress.iteration++;
}

/* One block for each start. With no @points, it gives the score and leaves the run as it was. */
__global__ void
note_score (Report *reports, const PltNmfSettings settings, const Parts divergences,
            const Measures measures, PltPoint *points)
{
  double penalty = 0;
  int32_t n_unsettled = 0;

  for (int32_t k = threadIdx.x; measures.totals != nullptr && k < measures.width; k += blockDim.x)
    {
      const NmfMeasure in_w = measures.at (PLT_NMF_W, blockIdx.y, k);
      const NmfMeasure in_h = measures.at (PLT_NMF_H, blockIdx.y, k);

      if (nmf_has_penalties (&settings))
        penalty += nmf_component_penalty (&settings, in_w, in_h);
      n_unsettled += nmf_is_unsettled (&reports[blockIdx.y].progress, &settings, in_w, in_h);
    }

  const double divergence = divergences.total (blockIdx.y);
  const PltNmfScore score = nmf_score (divergence, block_sum (penalty));
  const bool any_unsettled = block_sum (n_unsettled) > 0;
  Report &report = reports[blockIdx.y];

  if (threadIdx.x != 0)
    return;
  report.score = score;
  if (points != nullptr && !has_halted (reports, blockIdx.y))
    points[report.n_points++ * gridDim.y + blockIdx.y] =
        nmf_note_score (&report.progress, &settings, score, any_unsettled);
}

__global__ void
forget_points (Report *reports)
{
  reports[threadIdx.x].n_points = 0;
}

} // namespace
} // namespace variant_nmf
