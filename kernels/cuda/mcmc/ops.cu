/* CUDA's table of MCMC operations, and the making and freeing of an analysis. */
#include "cuda/mcmc/histograms.cuh"
#include "cuda/mcmc/loading.cuh"
#include "cuda/mcmc/products.cuh"
#include "cuda/mcmc/spectrum.cuh"
#include "cuda/mcmc/summary.cuh"

#include <initializer_list>

namespace
{

/* A block is at most this many values, about 0.2 s to upload, and half of the card's memory, or a
 * quarter beside resident draws. */
constexpr size_t MAX_BLOCK_VALUES = 1 << 28;
constexpr size_t SORTED_COPIES = 5, SCANNED_COPIES = 7;

void
free_analysis (PltMcmc *mcmc)
{
  PltCudaAnalysis *self = analysis_of (mcmc);

  for (PltCudaCorrelator *correlator : { &self->acf, &self->first_lags, &self->all_lags })
    plt_cuda_correlator_clear (correlator);
  plt_cuda_transform_clear (&self->transform);
  g_clear_pointer (&self->stages.both, cudaFreeHost);
  plt_cuda_arena_clear (&self->arena);
  plt_chain_layout_clear (&self->layout);
  g_free (self);
}

size_t
choose_block_size (const PltCudaAnalysis *self, const PltMcmcShape *shape)
{
  const size_t n_copies = shape->needs & PLT_MCMC_SCANNED  ? SCANNED_COPIES
                          : shape->needs & PLT_MCMC_SORTED ? SORTED_COPIES
                                                           : 1;
  const size_t n_bytes =
      self->device->base.memory_bytes / (shape->needs & PLT_MCMC_RESIDENT ? 4 : 2);
  const size_t max_values = MIN (MAX_BLOCK_VALUES, n_bytes / n_copies / sizeof (double));
  const size_t n_fitting = max_values / plt_chain_layout_n_values (&self->layout, shape);

  if (shape->needs & PLT_MCMC_JOINT)
    return shape->n_variables;
  return CLAMP (n_fitting, 1, MIN (shape->n_variables, PLT_CUDA_MAX_RANKED_VARIABLES));
}

/* One array holds the spans of all the selections, none of which has more than the halves. */
PltCudaSpans
take_spans (PltCudaAnalysis *self)
{
  const size_t n_each = self->layout.selections[PLT_SELECT_HALVES].n_spans;
  PltRowSpan *all = plt_cuda_take<PltRowSpan> (&self->arena, PLT_N_SELECTIONS, n_each);
  PltCudaSpans spans = {};

  for (size_t id = 0; all != nullptr && id < PLT_N_SELECTIONS; id++)
    spans.of[id] = all + id * n_each;
  return spans;
}

bool
prepare_sorting (PltCudaAnalysis *self, GError **error)
{
  const size_t n = self->base.block_size, half = self->layout.selections[PLT_SELECT_HALVES].longest;
  const size_t n_halves = self->layout.selections[PLT_SELECT_HALVES].n_spans;
  const size_t n_first_lags = MIN (half, PLT_CUDA_CHEAP_LAGS);
  PltCudaArena *arena = &self->arena;

  self->lag_sums = plt_cuda_take<double> (arena, MAX (n * n_first_lags, half));
  self->quantiles = plt_cuda_take<PltQuantiles> (arena, n);
  self->intervals = plt_cuda_take<PltInterval> (arena, n);
  self->rank_edges = plt_cuda_take<PltRankEdges> (arena, n);
  if (self->layout.needs & PLT_MCMC_SCANNED)
    self->stretch_spans = take_spans (self);
  plt_cuda_correlator_init (&self->first_lags, arena, { n_first_lags, half, n_halves, n, false });
  plt_cuda_correlator_init (&self->all_lags, arena, { half, half, n_halves, 1, false });
  return plt_cuda_ranking_init (&self->ranking, arena, &self->layout, n, error);
}

bool
take_arrays (PltCudaAnalysis *self, size_t n_lags, GError **error)
{
  const PltSelection *all = &self->layout.selections[PLT_SELECT_ALL];
  const size_t n = self->base.block_size;
  PltCudaArena *arena = &self->arena;

  self->draws = plt_cuda_take<double> (arena, n, all->n_draws);
  self->moments =
      plt_cuda_take<PltMoments> (arena, n, self->layout.selections[PLT_SELECT_HALVES].n_spans);
  if (n_lags > 0)
    {
      self->autocorrelations = plt_cuda_take<double> (arena, n * all->n_spans, n_lags);
      plt_cuda_correlator_init (&self->acf, arena,
                                { n_lags, all->longest, 1, n * all->n_spans,
                                  (self->layout.needs & PLT_MCMC_LIBRARY_FFT) != 0 });
    }
  self->spans = take_spans (self);
  return plt_cuda_arena_check (arena, error) && plt_cuda_analysis_prepare_loading (self, error);
}

bool
upload_layout (PltCudaAnalysis *self, GError **error)
{
  if (!plt_cuda_upload_spans (self->device, self->spans, &self->layout, error))
    return false;

  self->weights = self->layout.weights;
  if (self->weights.values == nullptr)
    return true;
  self->weights.values = take_copy (&self->arena, self->weights.values, self->n_draws, error);
  return self->weights.values != nullptr;
}

PltMcmc *
create (PltDevice *device, const PltMcmcShape *shape, GError **error)
{
  PltCudaAnalysis *self = g_new0 (PltCudaAnalysis, 1);

  self->device = self->arena.device = plt_cuda_device (device);
  plt_chain_layout_init (&self->layout, shape);
  self->n_draws = self->layout.selections[PLT_SELECT_ALL].n_draws;
  self->base.block_size = choose_block_size (self, shape);
  if (take_arrays (self, shape->n_lags, error) && upload_layout (self, error)
      && (!(shape->needs & PLT_MCMC_SORTED) || prepare_sorting (self, error)))
    return &self->base;
  free_analysis (&self->base);
  return nullptr;
}

}

extern "C" const PltMcmcOps PLT_VARIANT (plt_mcmc_ops) = {
  .reserve_draws = plt_cuda_draws_reserve,
  .free_draws = plt_cuda_draws_free,
  .send_draws = plt_cuda_draws_send,
  .create = create,
  .free = free_analysis,
  .load = plt_cuda_analysis_load,
  .measure = plt_cuda_analysis_measure,
  .autocorrelate = plt_cuda_analysis_autocorrelate,
  .read_autocorrelations = plt_cuda_analysis_read_autocorrelations,
  .sum_powers = plt_cuda_analysis_sum_powers,
  .count_values = plt_cuda_analysis_count_values,
  .summarise = plt_cuda_analysis_summarise,
  .read_rank_edges = plt_cuda_analysis_read_rank_edges,
  .count_ranks = plt_cuda_analysis_count_ranks,
  .measure_stretches = plt_cuda_analysis_measure_stretches,
  .count_pairs = plt_cuda_analysis_count_pairs,
  .sum_products = plt_cuda_analysis_sum_products,
};
