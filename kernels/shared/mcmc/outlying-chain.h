/* R-hat averages over the chains, so one of very many can be far out and barely raise it. This
 * finds the chain whose mean lies farthest from the median chain's. Host code. */
#pragma once

#include "shared/mcmc/moments.h"

#include <glib.h>
#include <stdlib.h>

/* Fewer give too rough a median absolute deviation. */
#define PLT_MIN_CHAINS_FOR_OUTLIER 32

#define PLT_SDS_PER_MAD 1.4826

/* Distances are scaled to a chain of the mean length, as a short one's mean scatters more. */
typedef struct
{
  double chain;    /* From 0. NaN if there are too few chains, or most have the same mean. */
  double distance; /* Of its mean from the median of all. */
  double scatter;  /* The standard deviation of the chains' means, from their MAD. */
} PltOutlyingChain;

static inline PltOutlyingChain
plt_outlier_none (void)
{
  const PltOutlyingChain outlier = { NAN, NAN, NAN };

  return outlier;
}

static inline int
plt_compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Sorts @values, none of which is NaN. */
static inline double
plt_median_in_place (double *values, size_t n)
{
  qsort (values, n, sizeof *values, plt_compare_doubles);
  return (values[(n - 1) / 2] + values[n / 2]) / 2;
}

/* @halves has two entries for each chain, with finite means. */
static inline PltOutlyingChain
plt_outlier_find (const PltMoments *halves, size_t n_chains, double mean_length)
{
  PltOutlyingChain outlier = { 0, 0, 0 };

  if (n_chains < PLT_MIN_CHAINS_FOR_OUTLIER)
    return plt_outlier_none ();

  double *values = g_new (double, n_chains);
  for (size_t chain = 0; chain < n_chains; chain++)
    values[chain] = plt_moments_mean_from (plt_moments_between (halves + 2 * chain, 2), 0);

  const double median = plt_median_in_place (values, n_chains);
  for (size_t chain = 0; chain < n_chains; chain++)
    {
      const PltMoments whole = plt_moments_between (halves + 2 * chain, 2);

      values[chain] =
          fabs (plt_moments_mean_from (whole, 0) - median) * sqrt (whole.count / mean_length);
      if (values[chain] > outlier.distance)
        {
          outlier.chain = (double) chain;
          outlier.distance = values[chain];
        }
    }
  outlier.scatter = PLT_SDS_PER_MAD * plt_median_in_place (values, n_chains);
  g_free (values);
  return outlier.scatter > FLT_EPSILON * outlier.distance ? outlier : plt_outlier_none ();
}
