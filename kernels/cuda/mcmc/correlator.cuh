/* The unscaled autocovariance on a GPU. Gives
 * sums[n_lags]: for each lag k, the sum of d[i] d[i + k] over one or more rows, where d is a
 * row's deviations from its mean. */
#pragma once

#include "cuda/mcmc/rows.cuh"
#include "cuda/mcmc/transform.cuh"

/* Fewer lags than this take no less time. */
constexpr size_t PLT_CUDA_CHEAP_LAGS = 4096;

/* Starts zeroed. */
struct PltCudaCorrelator
{
  PltCudaDevice *device;
  size_t n_lags, rows_per_sum;

  /* For lags that the fused kernel takes. */
  double2 *partial_sums;
  size_t sums_at_once, segments_per_row, n_shares;

  /* For more. */
  size_t transform_length;
  double2 *spectrum, *power;
  PltCudaTransform forward, inverse;
};

struct PltCudaCorrelatorShape
{
  size_t n_lags;
  size_t longest, rows_per_sum;
  size_t max_sums;   /* In a call. */
  bool uses_library; /* However few the lags. */
};

void plt_cuda_correlator_init (PltCudaCorrelator *correlator, PltCudaArena *arena,
                               PltCudaCorrelatorShape shape);
void plt_cuda_correlator_clear (PltCudaCorrelator *correlator);

/* Launches the work that fills @sums, with n_lags of them for each rows_per_sum rows. */
bool plt_cuda_correlator_sum (PltCudaCorrelator *correlator, const PltCudaRows &rows, double *sums,
                              GError **error);
