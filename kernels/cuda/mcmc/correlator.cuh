/* The unscaled autocovariance on a GPU. Gives
 * sums[n_lags]: for each lag k, the sum of d[i] d[i + k] over one or more rows, where d is a
 * row's deviations from its mean. */
#pragma once

#include "cuda/device.cuh"
#include "cuda/mcmc/rows.cuh"

/* Fewer lags than this take no less time. */
constexpr size_t PLT_CUDA_CHEAP_LAGS = 4096;

/* Starts zeroed. */
struct PltCudaCorrelator
{
  PltCudaDevice *device;
  size_t n_lags;

  /* For lags that the fused kernel takes. */
  double2 *partial_sums;
  size_t sums_at_once;

  /* For more. Planning is slow and often not needed, so it waits for the first use. */
  size_t transform_length;
  double2 *spectrum, *power;
  cufftHandle forward, inverse;
  bool is_planned;
};

/* For up to @max_sums sums in a call, of rows no longer than @longest. */
void plt_cuda_correlator_init (PltCudaCorrelator *correlator, PltCudaArena *arena, size_t n_lags,
                               size_t longest, size_t max_sums);
void plt_cuda_correlator_clear (PltCudaCorrelator *correlator);

/* Launches the work that fills @sums, with n_lags of them for each @rows_per_sum rows. */
bool plt_cuda_correlator_sum (PltCudaCorrelator *correlator, const PltCudaRows &rows,
                              size_t rows_per_sum, double *sums, GError **error);
