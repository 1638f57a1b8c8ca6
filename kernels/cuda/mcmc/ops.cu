/* CUDA's table of MCMC operations, and the making, loading and freeing of an analysis. */
#include "cuda/mcmc/histograms.cuh"
#include "cuda/mcmc/products.cuh"
#include "cuda/mcmc/summary.cuh"

#include <utility>

namespace
{

/* A block is at most this many values, about 0.2 s to upload, and half of the card's memory. */
constexpr size_t MAX_BLOCK_VALUES = 1 << 28;
constexpr size_t SORTED_COPIES = 5;

/* Chains are gathered in pinned memory, so that short ones do not cost a copy each. The host fills
 * one stage while the other crosses to the card. */
constexpr size_t MAX_STAGED_VALUES = 1 << 18;

/* Returns once the stage before has crossed, so that it may be filled again. */
bool
send_stage (const PltCudaAnalysis *self, double *to, const double *stage, size_t n, GError **error)
{
  cudaStream_t stream = self->device->stream;

  return plt_cuda_ok (cudaStreamSynchronize (stream), error)
         && plt_cuda_ok (
             cudaMemcpyAsync (to, stage, n * sizeof *to, cudaMemcpyHostToDevice, stream), error);
}

bool
load (PltMcmc *mcmc, const double *const *draws, size_t n_variables, GError **error)
{
  g_return_val_if_fail (n_variables <= mcmc->block_size, false);

  PltCudaAnalysis *self = analysis_of (mcmc);
  const PltSelection *chains = &self->layout.selections[PLT_SELECT_ALL];
  double *to = self->draws, *stage = self->staged, *other = stage + self->staged_size;
  size_t n_staged = 0;

  self->n_variables = n_variables;
  for (size_t row = 0; row < n_variables * chains->n_spans; row++)
    for (size_t done = 0, length = chains->spans[row % chains->n_spans].length; done < length;)
      {
        const size_t n = MIN (length - done, self->staged_size - n_staged);

        memcpy (stage + n_staged, draws[row] + done, n * sizeof (double));
        done += n;
        n_staged += n;
        if (n_staged < self->staged_size)
          continue;
        if (!send_stage (self, to, stage, n_staged, error))
          return false;
        std::swap (stage, other);
        to += n_staged;
        n_staged = 0;
      }
  return plt_cuda_copy (self->device, to, stage, n_staged, error);
}

void
free_analysis (PltMcmc *mcmc)
{
  PltCudaAnalysis *self = analysis_of (mcmc);

  for (PltCudaCorrelator *correlator : { &self->acf, &self->first_lags, &self->all_lags })
    plt_cuda_correlator_clear (correlator);
  g_clear_pointer (&self->staged, cudaFreeHost);
  plt_cuda_arena_clear (&self->arena);
  plt_chain_layout_clear (&self->layout);
  g_free (self);
}

size_t
choose_block_size (const PltCudaAnalysis *self, const PltMcmcShape *shape)
{
  const size_t bytes_per_value =
      (shape->needs & PLT_MCMC_SORTED ? SORTED_COPIES : 1) * sizeof (double);
  const size_t max_values =
      MIN (MAX_BLOCK_VALUES, self->device->base.memory_bytes / 2 / bytes_per_value);
  const size_t n_fitting = max_values / plt_chain_layout_n_values (&self->layout, shape);

  if (shape->needs & PLT_MCMC_JOINT)
    return shape->n_variables;
  return CLAMP (n_fitting, 1, MIN (shape->n_variables, PLT_CUDA_MAX_RANKED_VARIABLES));
}

bool
prepare_sorting (PltCudaAnalysis *self, GError **error)
{
  const size_t n = self->base.block_size, half = self->layout.selections[PLT_SELECT_HALVES].longest;
  const size_t n_first_lags = MIN (half, PLT_CUDA_CHEAP_LAGS);
  PltCudaArena *arena = &self->arena;

  self->lag_sums = plt_cuda_take<double> (arena, MAX (n * n_first_lags, half));
  self->quantiles = plt_cuda_take<PltQuantiles> (arena, n);
  self->intervals = plt_cuda_take<PltInterval> (arena, n);
  plt_cuda_correlator_init (&self->first_lags, arena, n_first_lags, half, n);
  plt_cuda_correlator_init (&self->all_lags, arena, half, half, 1);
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
      plt_cuda_correlator_init (&self->acf, arena, n_lags, all->longest, n * all->n_spans);
    }
  self->staged_size = MIN (n * all->n_draws, MAX_STAGED_VALUES);
  return plt_cuda_arena_check (arena, error)
         && plt_cuda_ok (cudaMallocHost (&self->staged, 2 * self->staged_size * sizeof (double)),
                         error);
}

bool
upload_layout (PltCudaAnalysis *self, GError **error)
{
  for (size_t id = 0; id < PLT_N_SELECTIONS; id++)
    {
      const PltSelection *selection = &self->layout.selections[id];

      self->spans[id] = take_copy (&self->arena, selection->spans, selection->n_spans, error);
      if (self->spans[id] == nullptr)
        return false;
    }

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
  .create = create,
  .free = free_analysis,
  .load = load,
  .measure = plt_cuda_analysis_measure,
  .autocorrelate = plt_cuda_analysis_autocorrelate,
  .read_autocorrelations = plt_cuda_analysis_read_autocorrelations,
  .count_values = plt_cuda_analysis_count_values,
  .summarise = plt_cuda_analysis_summarise,
  .count_ranks = plt_cuda_analysis_count_ranks,
  .count_pairs = plt_cuda_analysis_count_pairs,
  .sum_products = plt_cuda_analysis_sum_products,
};
