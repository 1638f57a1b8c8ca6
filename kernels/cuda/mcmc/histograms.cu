/* Counts rows of draws into histograms[n_histograms x (n_bins + 1)]. The grid has one x for each
 * histogram, and its y splits that histogram's draws.
 *
 * Blocks count in shared memory and then add to the result. The atomics are on integers, so their
 * order does not matter. */
#include "cuda/mcmc/histograms.cuh"

#include <vector>

namespace
{

constexpr size_t DRAWS_PER_BLOCK = 1 << 15;
constexpr size_t MAX_BLOCKS_PER_HISTOGRAM = 256;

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
    atomicAdd (&bins[bin_of (i)], AtomicMass (plt_mass (weights, start + i)));
  __syncthreads ();
  for (size_t bin = threadIdx.x; bin <= n_bins; bin += ITEM_THREADS)
    atomicAdd (&histogram[bin], bins[bin]);
}

__global__ void
tally_rows (PltCudaRows rows, PltWeights weights, const PltInterval *ranges, size_t n_bins,
            PltMass *histograms)
{
  const double *values = rows.first (blockIdx.x);
  const PltInterval range = ranges[blockIdx.x / rows.n_spans];

  tally (rows.length (blockIdx.x), weights, rows.start (blockIdx.x), n_bins, histograms,
         [=] (size_t i) { return plt_bin (values[i], range, n_bins); });
}

__global__ void
tally_pairs (const double *draws, size_t n, PltWeights weights, const PltInterval *ranges,
             PltMass *histograms)
{
  const PltPair pair = plt_nth_pair (blockIdx.x);
  const double *x = draws + pair.x * n, *y = draws + pair.y * n;
  const PltInterval x_range = ranges[pair.x], y_range = ranges[pair.y];

  tally (n, weights, 0, PLT_N_CELLS, histograms,
         [=] (size_t i) { return plt_cell (x[i], x_range, y[i], y_range); });
}

/* Gives @launch its grid, its shared memory, the ranges on the card, and empty histograms there. */
template <typename Launch>
bool
count (const PltCudaAnalysis *self, const PltInterval *ranges, size_t n_histograms, size_t n_bins,
       PltMass *histograms, GError **error, Launch launch)
{
  const size_t longest = self->layout.selections[PLT_SELECT_ALL].longest;
  const dim3 grid (n_histograms,
                   MIN (plt_divide_up (longest, DRAWS_PER_BLOCK), MAX_BLOCKS_PER_HISTOGRAM));
  ScratchArena arena (self->device);
  PltMass *counted = plt_cuda_take<PltMass> (&arena, n_histograms, n_bins + 1);
  const PltInterval *card_ranges = take_copy (&arena, ranges, self->n_variables, error);

  if (card_ranges == nullptr)
    return false;
  if (n_histograms > 0)
    launch (grid, (n_bins + 1) * sizeof (PltMass), card_ranges, counted);
  return plt_cuda_copy (self->device, histograms, counted, n_histograms * (n_bins + 1), error);
}

bool
count_rows (const PltCudaAnalysis *self, const double *values, const PltInterval *ranges,
            size_t n_bins, PltMass *histograms, GError **error)
{
  const PltCudaRows rows = select_rows (self, values, PLT_SELECT_ALL);

  return count (self, ranges, rows.count (), n_bins, histograms, error,
                [=] (dim3 grid, size_t n_bytes, const PltInterval *card_ranges, PltMass *counted) {
                  tally_rows<<<grid, ITEM_THREADS, n_bytes, self->device->stream>>> (
                      rows, self->weights, card_ranges, n_bins, counted);
                });
}

}

bool
plt_cuda_analysis_count_values (PltMcmc *mcmc, const PltInterval *ranges, PltMass *histograms,
                                GError **error)
{
  const PltCudaAnalysis *self = analysis_of (mcmc);

  return count_rows (self, self->draws, ranges, PLT_N_BINS, histograms, error);
}

bool
plt_cuda_analysis_count_ranks (PltMcmc *mcmc, PltMass *histograms, GError **error)
{
  PltCudaAnalysis *self = analysis_of (mcmc);
  const std::vector<PltInterval> ranges (self->n_variables, { 0, 1 });

  if (!plt_cuda_ranking_sort (&self->ranking, self->draws, self->n_variables, error))
    return false;

  double *scores = plt_cuda_ranking_spare (&self->ranking);
  plt_cuda_ranking_score (&self->ranking, nullptr, scores);
  return count_rows (self, scores, ranges.data (), PLT_N_RANK_BINS, histograms, error);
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
