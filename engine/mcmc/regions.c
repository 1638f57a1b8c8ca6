#include "mcmc/regions.h"

#include <stdlib.h>

/* Shares that make up a mass exactly must not miss it by their rounding. */
#define SLACK 1e-12

static int
compare_falling (const void *a, const void *b)
{
  const double first = *(const double *) a, second = *(const double *) b;

  return (first < second) - (first > second);
}

double
plt_region_level (const double *shares, size_t n_bins, double mass)
{
  g_autofree double *sorted = g_memdup2 (shares, n_bins * sizeof *shares);
  double level = INFINITY, sum = 0;

  if (n_bins == 0)
    return level;
  qsort (sorted, n_bins, sizeof *sorted, compare_falling);
  for (size_t i = 0; i < n_bins && sorted[i] > 0 && sum < mass - SLACK; i++)
    {
      level = sorted[i];
      sum += level;
    }
  return level;
}

static double
bin_edge (PltInterval range, size_t bin, size_t n_bins)
{
  return range.low + (range.high - range.low) * ((double) bin / (double) n_bins);
}

GArray *
plt_region_pieces (PltMarginal marginal, double mass)
{
  const size_t n_bins = marginal.shares.length;
  g_autofree double *shares = g_new (double, MAX (n_bins, 1));

  for (size_t bin = 0; bin < n_bins; bin++)
    shares[bin] = plt_stored_at (marginal.shares, bin);

  const double level = plt_region_level (shares, n_bins, mass);
  GArray *pieces = g_array_new (false, false, sizeof (PltInterval));

  for (size_t first = 0, end = 0; first < n_bins; first = ++end)
    {
      while (end < n_bins && shares[end] >= level)
        end++;

      const PltInterval piece = { bin_edge (marginal.range, first, n_bins),
                                  bin_edge (marginal.range, end, n_bins) };
      if (end > first)
        g_array_append_val (pieces, piece);
    }
  return pieces;
}
