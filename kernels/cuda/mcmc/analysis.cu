#include "cuda/mcmc/analysis.cuh"

#include "cuda/reduce.cuh"
#include "shared/mcmc/mixing.h"

#include <utility>

namespace
{

/* A block is at most this many values, about 0.2 s to upload, and half of the card's memory. */
constexpr size_t MAX_BLOCK_VALUES = 1 << 28;
constexpr size_t SORTED_COPIES = 5;

/* Chains are gathered in pinned memory, so that short ones do not cost a copy each. The host fills
 * one stage while the other crosses to the card. */
constexpr size_t MAX_STAGED_VALUES = 1 << 18;

constexpr uint32_t MAX_ROW_THREADS = 1024;
constexpr size_t LOADS_IN_FLIGHT = 8;

/* For kernels with a block for each row. */
uint32_t
row_threads (size_t length)
{
  return CLAMP (plt_divide_up (length, WARP * LOADS_IN_FLIGHT) * WARP, WARP, MAX_ROW_THREADS);
}

template <typename Term>
__device__ __forceinline__ double
sum_row (size_t n, Term term)
{
  double sum = 0;
  size_t i = threadIdx.x;

  for (; i + (LOADS_IN_FLIGHT - 1) * blockDim.x < n; i += LOADS_IN_FLIGHT * blockDim.x)
    {
#pragma unroll
      for (size_t j = 0; j < LOADS_IN_FLIGHT; j++)
        sum += term (i + j * blockDim.x);
    }
  for (; i < n; i += blockDim.x)
    sum += term (i);
  return block_sum (sum);
}

__global__ void
__launch_bounds__ (MAX_ROW_THREADS) measure_rows (PltCudaRows rows, bool with_squares)
{
  const double *x = rows.first (blockIdx.x);
  const size_t n = rows.length (blockIdx.x);
  PltMoments moments = { (double) n, plt_moments_origin (x[0]), 0, 0 };

  moments.offset = sum_row (n, [=] (size_t i) { return __ldg (x + i) - moments.origin; }) / n;
  if (with_squares)
    moments.squares =
        sum_row (n, [=] (size_t i) { return plt_squared_deviation (__ldg (x + i), moments); });
  if (threadIdx.x == 0)
    rows.moments[blockIdx.x] = moments;
}

__global__ void
__launch_bounds__ (MAX_ROW_THREADS) measure_weighted_rows (PltCudaRows rows, const double *weights)
{
  const double *x = rows.first (blockIdx.x), *w = weights + rows.start (blockIdx.x);
  const size_t n = rows.length (blockIdx.x);
  PltMoments moments = { sum_row (n, [=] (size_t i) { return w[i]; }), plt_moments_origin (x[0]), 0,
                         0 };

  moments.offset =
      sum_row (n, [=] (size_t i) { return w[i] * (x[i] - moments.origin); }) / moments.count;
  moments.squares =
      sum_row (n, [=] (size_t i) { return w[i] * plt_squared_deviation (x[i], moments); });
  if (threadIdx.x == 0)
    rows.moments[blockIdx.x] = moments;
}

bool
measure (PltMcmc *mcmc, PltMoments *moments, GError **error)
{
  const PltCudaAnalysis *self = analysis_of (mcmc);
  const PltCudaRows chains = plt_cuda_analysis_measure (self, self->draws, PLT_SELECT_ALL);

  return plt_cuda_copy (self->device, moments, chains.moments, chains.count (), error);
}

/* A block for each row. */
__global__ void
__launch_bounds__ (MAX_ROW_THREADS) normalise_sums (PltCudaRows rows, size_t n_lags, double *sums)
{
  double *own = sums + blockIdx.x * n_lags;
  const double sum_of_squares = own[0];
  const size_t length = rows.length (blockIdx.x);

  __syncthreads ();
  for (size_t lag = threadIdx.x; lag < n_lags; lag += blockDim.x)
    own[lag] = plt_autocorrelation (own[lag], sum_of_squares, lag, length);
}

bool
autocorrelate (PltMcmc *mcmc, GError **error)
{
  PltCudaAnalysis *self = analysis_of (mcmc);
  const PltCudaRows chains = select_rows (self, self->draws, PLT_SELECT_ALL);

  measure_rows<<<chains.count (), row_threads (self->layout.selections[PLT_SELECT_ALL].longest), 0,
                 self->device->stream>>> (chains, false);
  if (!plt_cuda_correlator_sum (&self->acf, chains, 1, self->autocorrelations, error))
    return false;
  normalise_sums<<<chains.count (), row_threads (self->acf.n_lags), 0, self->device->stream>>> (
      chains, self->acf.n_lags, self->autocorrelations);
  return plt_cuda_finish (self->device, error);
}

bool
read_autocorrelations (PltMcmc *mcmc, double *by_lag, GError **error)
{
  const PltCudaAnalysis *self = analysis_of (mcmc);
  const size_t n_rows = self->n_variables * self->layout.selections[PLT_SELECT_ALL].n_spans;

  return plt_cuda_copy (self->device, by_lag, self->autocorrelations, n_rows * self->acf.n_lags,
                        error);
}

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

PltCudaRows
plt_cuda_analysis_measure (const PltCudaAnalysis *self, const double *values, PltSelectionId id)
{
  const PltCudaRows rows = select_rows (self, values, id);
  const uint32_t n_threads = row_threads (self->layout.selections[id].longest);
  cudaStream_t stream = self->device->stream;

  if (self->weights.values != nullptr)
    measure_weighted_rows<<<rows.count (), n_threads, 0, stream>>> (rows, self->weights.values);
  else
    measure_rows<<<rows.count (), n_threads, 0, stream>>> (rows, true);
  return rows;
}

extern "C" const PltMcmcOps PLT_VARIANT (plt_mcmc_ops) = {
  .create = create,
  .free = free_analysis,
  .load = load,
  .measure = measure,
  .autocorrelate = autocorrelate,
  .read_autocorrelations = read_autocorrelations,
  .count_values = plt_cuda_analysis_count_values,
  .summarise = plt_cuda_analysis_summarise,
  .count_ranks = plt_cuda_analysis_count_ranks,
  .count_pairs = plt_cuda_analysis_count_pairs,
  .sum_products = plt_cuda_analysis_sum_products,
};
