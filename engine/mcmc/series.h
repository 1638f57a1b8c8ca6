/* Statistics of one chain that follow from its moments and its autocorrelations @r. */
#pragma once

#include "mcmc/results.h"

/* Sokal's integrated autocorrelation time, as emcee takes it.
 * Returns: false if its window lies beyond @n_lags. NaN autocorrelations give a @tau of NaN. */
bool plt_integrated_time (const double *r, size_t n_lags, double *tau);

/* How many lags plt_density_at_zero() reads, for a chain of @n_draws. */
size_t plt_autoregression_lags (size_t n_draws);

/* The spectral density at frequency 0 of the best autoregression, as coda takes it. */
double plt_density_at_zero (PltMoments moments, const double *r);

typedef struct
{
  double mcse;
  double c; /* Normal if the batches are independent, and larger if they are too short. */
} PltBatchStatistics;

PltBatchStatistics plt_batch_statistics (const PltMoments batches[PLT_N_BATCHES], size_t n_draws);
