/* What sorted draws give: quantiles, the highest-density interval and normal scores. */
#pragma once

#include "shared/mcmc/bins.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PLT_SIGN_BIT ((uint64_t) 1 << 63)
#define PLT_HDI_MASS 0.9
#define PLT_LOW_TAIL 0.05
#define PLT_HIGH_TAIL 0.95

/* An integer that sorts as @value does, for radix sorts. NaNs go to one end or the other. */
PLT_FORMULA uint64_t
plt_order_key (double value)
{
  uint64_t bits;

  memcpy (&bits, &value, sizeof bits);
  return bits > PLT_SIGN_BIT ? ~bits : bits | PLT_SIGN_BIT; /* Both zeros get one key. */
}

PLT_FORMULA double
plt_order_value (uint64_t key)
{
  const uint64_t bits = key & PLT_SIGN_BIT ? key ^ PLT_SIGN_BIT : ~key;
  double value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

/* One variable's draws in rising order. */
typedef struct
{
  const uint64_t *keys;
  const PltMass *masses; /* Of each draw and all before it; NULL if there are no weights. */
  size_t n;
} PltSorted;

/* Returns: the first draw that brings the mass to @mass, or else the last. */
PLT_FORMULA size_t
plt_sorted_reach (PltSorted sorted, PltMass mass)
{
  size_t low = 0, high = sorted.n - 1;

  while (low < high)
    {
      const size_t middle = low + (high - low) / 2;

      if (sorted.masses[middle] < mass)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

PLT_FORMULA PltMass
plt_sorted_share (PltSorted sorted, double probability)
{
  return (PltMass) (probability * (double) sorted.masses[sorted.n - 1]);
}

/* A quantile lies a @fraction of the way from one of the sorted draws to the next. */
typedef struct
{
  size_t index;
  double fraction;
} PltQuantilePlace;

/* Hyndman and Fan's type 7. One ulp can move tied draws across a quantile and change the tail ESS,
 * so volatile, here and below, keeps the products from being fused into the sums. */
PLT_FORMULA PltQuantilePlace
plt_quantile_place (size_t n, double probability)
{
  const volatile double position = (double) (n - 1) * probability;
  const PltQuantilePlace place = { (size_t) position, position - floor (position) };

  return place;
}

/* @keys are the draw at a quantile's place and, unless its @fraction is 0, the next. */
PLT_FORMULA double
plt_interpolate_keys (const uint64_t *keys, double fraction)
{
  if (fraction == 0 || keys[0] == keys[1])
    return plt_order_value (keys[0]);

  const volatile double lower = (1 - fraction) * plt_order_value (keys[0]);
  const volatile double upper = fraction * plt_order_value (keys[1]);
  return lower + upper;
}

PLT_FORMULA double
plt_quantile (PltSorted sorted, double probability)
{
  const PltQuantilePlace place = plt_quantile_place (sorted.n, probability);

  if (sorted.masses == NULL)
    return plt_interpolate_keys (sorted.keys + place.index, place.fraction);
  return plt_order_value (
      sorted.keys[plt_sorted_reach (sorted, plt_sorted_share (sorted, probability))]);
}

typedef struct
{
  double lowest, q5, median, q95, highest;
} PltQuantiles;

PLT_FORMULA PltQuantiles
plt_quantiles (PltSorted sorted)
{
  const PltQuantiles quantiles = {
    plt_order_value (sorted.keys[0]),
    plt_quantile (sorted, PLT_LOW_TAIL),
    plt_quantile (sorted, 0.5),
    plt_quantile (sorted, PLT_HIGH_TAIL),
    plt_order_value (sorted.keys[sorted.n - 1]),
  };

  return quantiles;
}

/* The highest-density interval is the first of the narrowest of this many candidates, which start
 * at the first draw, at the second and so on. */
PLT_FORMULA size_t
plt_hdi_n_candidates (PltSorted sorted)
{
  if (sorted.masses == NULL)
    return sorted.n - (size_t) (PLT_HDI_MASS * (double) sorted.n);

  const PltMass outside = sorted.masses[sorted.n - 1] - plt_sorted_share (sorted, PLT_HDI_MASS);
  return plt_sorted_reach (sorted, outside + 1) + 1;
}

PLT_FORMULA PltInterval
plt_hdi_candidate (PltSorted sorted, size_t first)
{
  const size_t last =
      sorted.masses == NULL
          ? first + (size_t) (PLT_HDI_MASS * (double) sorted.n)
          : plt_sorted_reach (sorted, (first > 0 ? sorted.masses[first - 1] : 0)
                                          + plt_sorted_share (sorted, PLT_HDI_MASS));
  const PltInterval interval = { plt_order_value (sorted.keys[first]),
                                 plt_order_value (sorted.keys[last]) };

  return interval;
}

PLT_FORMULA double
plt_hdi_width (PltSorted sorted, size_t first)
{
  const PltInterval interval = plt_hdi_candidate (sorted, first);

  return interval.high - interval.low;
}

/* The normal quantile for 0 < @p <= 1/2. Abramowitz and Stegun's 26.2.23 is good to 4.5e-4, and
 * each of Halley's steps cubes the error. */
PLT_FORMULA double
plt_normal_quantile (double p)
{
  const double t = sqrt (-2 * log (p));
  double z = (2.515517 + t * (0.802853 + t * 0.010328))
                 / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)))
             - t;

  for (int32_t step = 0; step < 2; step++)
    {
      const double excess = 0.5 * erfc (-z * M_SQRT1_2) - p;
      const double newton = excess * sqrt (2 * M_PI) * exp (0.5 * z * z);

      z -= newton / (1 + 0.5 * z * newton);
    }
  return z;
}

/* Ties take their mean rank, so ranks among @n draws go in halves. On a GPU all variables share a
 * table of the @n scores up to the middle rank; the rest are their mirror image. */
PLT_FORMULA double
plt_score_table_entry (size_t entry, size_t n)
{
  const double rank = 1 + 0.5 * (double) entry;

  return plt_normal_quantile ((rank - 0.375) / ((double) n + 0.25));
}

/* The normal score of each of @n_tied equal draws that have @n_below draws below them. */
PLT_FORMULA double
plt_rank_score (const double *table, size_t n, size_t n_below, size_t n_tied)
{
  const size_t entry = 2 * n_below + n_tied - 1;

  return entry < n ? table[entry] : -table[2 * n - 2 - entry];
}

/* The bin of ranks of each of @n_tied equal draws that have @n_below draws below them. */
PLT_FORMULA size_t
plt_rank_bin (size_t n, size_t n_below, size_t n_tied)
{
  const PltInterval shares = { 0, 1 };

  return plt_bin ((double) (2 * n_below + n_tied) / (double) (2 * n), shares, PLT_N_RANK_BINS);
}

/* Returns: how many draws are below @key, or with @counts_ties at most @key. */
PLT_FORMULA size_t
plt_sorted_count_below (PltSorted sorted, uint64_t key, bool counts_ties)
{
  size_t low = 0, high = sorted.n;

  while (low < high)
    {
      const size_t middle = low + (high - low) / 2;

      if (sorted.keys[middle] < key || (counts_ties && sorted.keys[middle] == key))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* The least draw whose rank is in @bin or above, or NaN. It is the first that would be so without
 * ties, unless its ties pull it below; then it is the next after them. */
PLT_FORMULA double
plt_rank_edge (PltSorted sorted, size_t bin)
{
  size_t place = sorted.n * bin / PLT_N_RANK_BINS;

  while (place < sorted.n && plt_rank_bin (sorted.n, place, 1) < bin)
    place++;
  if (place == sorted.n)
    return NAN;

  const size_t first = plt_sorted_count_below (sorted, sorted.keys[place], false);
  const size_t end = plt_sorted_count_below (sorted, sorted.keys[place], true);
  place = plt_rank_bin (sorted.n, first, end - first) >= bin ? first : end;
  return place < sorted.n ? plt_order_value (sorted.keys[place]) : NAN;
}

/* The ranks of these show chains that differ in spread. */
PLT_FORMULA double
plt_folded (uint64_t key, double median)
{
  return fabs (plt_order_value (key) - median);
}
