/* The unscaled autocovariance on the CPU. Gives
 * sums[n_lags]: for each lag k, the sum of d[i] d[i + k] over one or more rows, where d is a
 * row's deviations from its mean. */
#pragma once

#include "cpu/mcmc/fourier.h"
#include "shared/mcmc/chain-layout.h"
#include "shared/mcmc/moments.h"

#include <glib.h>

/* Up to this many lags, vector code sums directly in less time than a transform takes. */
#define PLT_MAX_DIRECT_LAGS 128
#define PLT_DIRECT_LAGS_AT_ONCE ((size_t) 16)

/* Threads may share one, each with a scratch array of its own. */
typedef struct
{
  size_t n_lags;
  PltFourier *fourier; /* NULL if the lags are summed directly. */
} PltCorrelator;

/* Stretches of one array, each with its moments. */
typedef struct
{
  const double *values;
  const PltRowSpan *spans;
  const PltMoments *moments;
  size_t n_spans;
} PltRows;

#define plt_correlator_scratch_size PLT_VARIANT (plt_correlator_scratch_size)
#define plt_correlator_init PLT_VARIANT (plt_correlator_init)
#define plt_correlator_sum PLT_VARIANT (plt_correlator_sum)

/* In doubles. Never less for more lags. */
size_t plt_correlator_scratch_size (size_t n_lags);

void plt_correlator_init (PltCorrelator *correlator, size_t n_lags);

static inline void
plt_correlator_clear (PltCorrelator *correlator)
{
  g_clear_pointer (&correlator->fourier, plt_fourier_free);
}

/* Returns: for each lag, the sum over all @rows. It lies in @scratch, which has the sums
 * of the first @n_known lags already, a multiple of PLT_DIRECT_LAGS_AT_ONCE. */
const double *plt_correlator_sum (const PltCorrelator *correlator, const PltRows *rows,
                                  size_t n_known, double *scratch);
