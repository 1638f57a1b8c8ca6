/* Counts rows of draws into histograms[n_histograms x (n_bins + 1)]. The grid has one x for each
 * histogram, and its y splits that histogram's draws.
 *
 * Blocks count in shared memory and then add to the result. The atomics are on integers, so their
 * order does not matter. */
#include "cuda/mcmc/histograms.cuh"

namespace
{

using AtomicMass = unsigned long long;

/* The blocks of one blockIdx.x share a histogram, and the @n draws whose weights start at @start.
 */
template <typename BinOf>
__device__ __forceinline__ void
tally (size_t n, PltWeights weights, size_t start, size_t n_bins, PltMass *histograms, BinOf bin_of)
{
  extern __shared__ AtomicMass bins[];
  AtomicMass *histogram = reinterpret_cast<AtomicMass *> (histograms) + blockIdx.x * (n_bins + 1);

  for (size_t bin = threadIdx.x; bin <= n_bins; bin += ITEM_THREADS)
    bins[bin] = 0;
  __syncthreads ();
  for (size_t i = blockIdx.y * ITEM_THREADS + threadIdx.x; i < n; i += gridDim.y * ITEM_THREADS)
    if (weights.values != nullptr)
      atomicAdd (&bins[bin_of (i)], AtomicMass (plt_mass (weights, start + i)));
    else /* A block's counts fit the low half, and shared memory adds 32 bits far more quickly. */
      atomicAdd (reinterpret_cast<uint32_t *> (&bins[bin_of (i)]), 1u);
  __syncthreads ();
  for (size_t bin = threadIdx.x; bin <= n_bins; bin += ITEM_THREADS)
    atomicAdd (&histogram[bin], bins[bin]);
}

__global__ void
tally_rows (PltCudaRows rows, PltWeights weights, const PltInterval *ranges, PltMass *histograms)
{
  const double *values = rows.first (blockIdx.x);
  const PltInterval range = ranges[blockIdx.x / rows.n_spans];

  tally (rows.length (blockIdx.x), weights, rows.start (blockIdx.x), PLT_N_BINS, histograms,
         [=] (size_t i) { return plt_bin (values[i], range, PLT_N_BINS); });
}

__global__ void
tally_ranks (PltCudaRows rows, const PltRankEdges *all_edges, PltMass *histograms)
{
  const double *values = rows.first (blockIdx.x);
  const PltRankEdges edges = all_edges[blockIdx.x / rows.n_spans];

  tally (rows.length (blockIdx.x), PltWeights{}, 0, PLT_N_RANK_BINS, histograms, [&] (size_t i) {
    const double value = values[i];
    uint32_t bin = 0;

#pragma unroll
    for (size_t edge = 0; edge < PLT_N_RANK_BINS - 1; edge++)
      bin += value >= edges.least[edge];
    return bin;
  });
}

__global__ void
tally_pairs (const double *draws, size_t n, PltWeights weights, const PltInterval *ranges,
             PltMass *histograms)
{
  const PltPair pair = plt_nth_pair (blockIdx.x);
  const double *x = draws + pair.x * n, *y = draws + pair.y * n;
  const PltInterval x_range = ranges[pair.x], y_range = ranges[pair.y];

  tally (n, weights, 0, PLT_N_CELLS, histograms, [=] (size_t i) {
    return plt_cell (plt_bin (x[i], x_range, PLT_N_BINS), plt_bin (y[i], y_range, PLT_N_BINS));
  });
}

/* Gives @launch its grid, its shared memory, each variable's @bounds on the card, and empty
 * histograms there. */
template <typename Bounds, typename Launch>
bool
count (const PltCudaAnalysis *self, const Bounds *bounds, size_t n_histograms, size_t n_bins,
       PltMass *histograms, GError **error, Launch launch)
{
  const dim3 grid = row_parts_grid (self, n_histograms);
  ScratchArena arena (self->device);
  PltMass *counted = plt_cuda_take<PltMass> (&arena, n_histograms, n_bins + 1);
  const Bounds *card_bounds = take_copy (&arena, bounds, self->n_variables, error);

  if (card_bounds == nullptr)
    return false;
  if (n_histograms > 0)
    launch (grid, (n_bins + 1) * sizeof (PltMass), card_bounds, counted);
  return plt_cuda_copy (self->device, histograms, counted, n_histograms * (n_bins + 1), error);
}

}

bool
plt_cuda_analysis_count_values (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                                GError **error)
{
  const PltCudaAnalysis *self = analysis_of (mcmc);
  const PltCudaRows rows = select_rows (self, self->draws, PLT_SELECT_ALL);

  return count (self, ranges, rows.count (), PLT_N_BINS, histograms, error,
                [=] (dim3 grid, size_t n_bytes, const PltInterval *card_ranges, PltMass *counted) {
                  tally_rows<<<grid, ITEM_THREADS, n_bytes, self->device->stream>>> (
                      rows, self->weights, card_ranges, counted);
                });
}

bool
plt_cuda_analysis_count_ranks (PltMcmc *mcmc, const PltRankEdges *edges, PltMass *histograms,
                               GError **error)
{
  const PltCudaAnalysis *self = analysis_of (mcmc);
  const PltCudaRows rows = select_rows (self, self->draws, PLT_SELECT_ALL);

  return count (self, edges, rows.count (), PLT_N_RANK_BINS, histograms, error,
                [=] (dim3 grid, size_t n_bytes, const PltRankEdges *card_edges, PltMass *counted) {
                  tally_ranks<<<grid, ITEM_THREADS, n_bytes, self->device->stream>>> (
                      rows, card_edges, counted);
                });
}

bool
plt_cuda_analysis_count_pairs (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                               GError **error)
{
  const PltCudaAnalysis *self = analysis_of (mcmc);

  return count (self, ranges, plt_n_pairs (self->n_variables), PLT_N_CELLS, histograms, error,
                [=] (dim3 grid, size_t n_bytes, const PltInterval *card_ranges, PltMass *counted) {
                  tally_pairs<<<grid, ITEM_THREADS, n_bytes, self->device->stream>>> (
                      self->draws, self->n_draws, self->weights, card_ranges, counted);
                });
}
