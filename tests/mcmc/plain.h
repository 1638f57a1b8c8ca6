/* The statistics as docs/mcmc-statistics.md words them, in plain loops that share nothing with the
 * kernels. A variable's chains lie end to end. */
#pragma once

#include "shared/mcmc/ops.h"

double plt_plain_mean (const double *x, size_t n);
double plt_plain_autocorrelation (const double *x, size_t n, size_t lag);

/* Returns: (transfer full): ranks from 1, ties taking their mean. */
double *plt_plain_ranks (const double *x, size_t n);

/* For finite draws, and under 32 chains of at least PLT_MIN_DRAWS_FOR_ESS. */
void plt_plain_summary (const double *x, const size_t *lengths, size_t n_chains, double *summary);

double plt_plain_rhat_of_every_draw (const double *x, const size_t *lengths, size_t n_chains);

/* Returns: the first column in which a summary is out of tolerance, or -1. */
ptrdiff_t plt_summary_mismatch (const double *got, const double *want, size_t n_columns);

/* Fills @x with a stationary autoregression of unit variance, a different one for each @seed. */
void plt_fill_autoregression (double *x, size_t n, double correlation, uint64_t seed);
