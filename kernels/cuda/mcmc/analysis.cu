/* Moments and autocorrelations of rows of draws. One block reduces one row: a chain, or half of
 * one, of one variable. */
#include "cuda/mcmc/analysis.cuh"

#include "cuda/reduce.cuh"
#include "shared/mcmc/mixing.h"

namespace
{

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

/* Fills read[n_rows x n_read] with every @step-th of by_lag[n_rows x n_lags]. */
__global__ void
thin_lags (const double *by_lag, size_t n_rows, size_t n_lags, size_t step, size_t n_read,
           double *read)
{
  const size_t i = item_index ();

  if (i < n_rows * n_read)
    read[i] = by_lag[i / n_read * n_lags + i % n_read * step];
}

}

bool
plt_cuda_upload_spans (PltCudaDevice *device, PltCudaSpans spans, const PltChainLayout *layout,
                       GError **error)
{
  bool ok = true;

  for (size_t id = 0; ok && id < PLT_N_SELECTIONS; id++)
    ok = plt_cuda_copy (device, spans.of[id], layout->selections[id].spans,
                        layout->selections[id].n_spans, error);
  return ok;
}

PltCudaRows
plt_cuda_analysis_measure_selection (const PltCudaAnalysis *self, const double *values,
                                     PltSelectionId id)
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

bool
plt_cuda_analysis_measure (PltMcmc *mcmc, PltMoments *moments, GError **error)
{
  const PltCudaAnalysis *self = analysis_of (mcmc);
  const PltCudaRows chains =
      plt_cuda_analysis_measure_selection (self, self->draws, PLT_SELECT_ALL);

  return plt_cuda_copy (self->device, moments, chains.moments, chains.count (), error);
}

bool
plt_cuda_analysis_autocorrelate (PltMcmc *mcmc, GError **error)
{
  PltCudaAnalysis *self = analysis_of (mcmc);
  const PltCudaRows chains = select_rows (self, self->draws, PLT_SELECT_ALL);

  measure_rows<<<chains.count (), row_threads (self->layout.selections[PLT_SELECT_ALL].longest), 0,
                 self->device->stream>>> (chains, false);
  if (!plt_cuda_correlator_sum (&self->acf, chains, self->autocorrelations, error))
    return false;
  normalise_sums<<<chains.count (), row_threads (self->acf.n_lags), 0, self->device->stream>>> (
      chains, self->acf.n_lags, self->autocorrelations);
  return plt_cuda_finish (self->device, error);
}

bool
plt_cuda_analysis_read_autocorrelations (PltMcmc *mcmc, size_t step, double *by_lag, GError **error)
{
  const PltCudaAnalysis *self = analysis_of (mcmc);
  const size_t n_rows = self->n_variables * self->layout.selections[PLT_SELECT_ALL].n_spans;
  const size_t n_read = plt_n_lags_read (self->acf.n_lags, step), n_values = n_rows * n_read;

  if (step == 1)
    return plt_cuda_copy (self->device, by_lag, self->autocorrelations, n_values, error);

  ScratchArena arena (self->device);
  double *read = plt_cuda_take<double> (&arena, n_values);
  if (!plt_cuda_arena_check (&arena, error))
    return false;
  thin_lags<<<plt_divide_up (n_values, ITEM_THREADS), ITEM_THREADS, 0, self->device->stream>>> (
      self->autocorrelations, n_rows, self->acf.n_lags, step, n_read, read);
  return plt_cuda_copy (self->device, by_lag, read, n_values, error);
}
