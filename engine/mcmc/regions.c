#include "mcmc/regions.h"

#include <stdlib.h>

/* Shares that make up a mass exactly must not miss it by their rounding. */
#define SLACK 1e-12

const double plt_region_masses[PLT_N_REGIONS] = { 0.68, 0.9, 0.99 };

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

  qsort (sorted, n_bins, sizeof *sorted, compare_falling);
  for (size_t i = 0; i < n_bins && sorted[i] > 0 && sum < mass - SLACK; i++)
    {
      level = sorted[i];
      sum += level;
    }
  return level;
}

double
plt_region_outline (const double *shares, size_t n_bins, double mass)
{
  const double level = plt_region_level (shares, n_bins, mass);
  double outside = 0;

  for (size_t i = 0; i < n_bins; i++)
    if (shares[i] < level - SLACK)
      outside = fmax (outside, shares[i]);
  return (level + outside) / 2;
}

static double
bin_edge (PltInterval range, size_t bin)
{
  return range.low + (range.high - range.low) * ((double) bin / PLT_N_BINS);
}

GArray *
plt_region_pieces (const PltMarginal *marginal, double mass)
{
  const double level = plt_region_level (marginal->shares, PLT_N_BINS, mass);
  GArray *pieces = g_array_new (false, false, sizeof (PltInterval));

  for (size_t first = 0, end = 0; first < PLT_N_BINS; first = ++end)
    {
      while (end < PLT_N_BINS && marginal->shares[end] >= level)
        end++;

      const PltInterval piece = { bin_edge (marginal->range, first),
                                  bin_edge (marginal->range, end) };
      if (end > first)
        g_array_append_val (pieces, piece);
    }
  return pieces;
}
