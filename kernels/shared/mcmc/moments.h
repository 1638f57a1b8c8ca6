/* Means and variances that keep their digits when the spread is tiny beside the values. */
#pragma once

#include "math/real.h"

#include <stddef.h>

/* The mean is origin + offset, left unadded. Constant values give an offset and squares of
 * exactly 0. */
typedef struct
{
  double count;
  double origin, offset;
  double squares; /* The sum of squared deviations. */
} PltMoments;

PLT_FORMULA double
plt_moments_origin (double first_value)
{
  return isfinite (first_value) ? first_value : 0;
}

PLT_FORMULA double
plt_deviation (double value, PltMoments moments)
{
  return (value - moments.origin) - moments.offset;
}

PLT_FORMULA double
plt_squared_deviation (double value, PltMoments moments)
{
  return plt_deviation (value, moments) * plt_deviation (value, moments);
}

/* The product of two of these carries the draw's weight once. @weights may be NULL. */
PLT_FORMULA double
plt_weighted_deviation (double value, double mean, const double *weights, size_t draw)
{
  return weights != NULL ? (value - mean) * sqrt (weights[draw]) : value - mean;
}

static inline double
plt_moments_mean_from (PltMoments moments, double origin)
{
  return (moments.origin - origin) + moments.offset;
}

/* The first's mean less the second's. */
static inline double
plt_moments_difference (PltMoments first, PltMoments second)
{
  return plt_moments_mean_from (first, second.origin) - second.offset;
}

static inline double
plt_moments_sd (PltMoments moments)
{
  return sqrt (moments.squares / (moments.count - 1));
}

/* The moments of all the values of @n_parts parts, were each value replaced by its part's mean. */
static inline PltMoments
plt_moments_between (const PltMoments *parts, size_t n_parts)
{
  PltMoments whole = { 0, parts[0].origin, 0, 0 };

  for (size_t i = 0; i < n_parts; i++)
    {
      whole.count += parts[i].count;
      whole.offset += parts[i].count * plt_moments_mean_from (parts[i], whole.origin);
    }
  whole.offset /= whole.count;

  for (size_t i = 0; i < n_parts; i++)
    {
      const double shift = plt_moments_mean_from (parts[i], whole.origin) - whole.offset;

      whole.squares += parts[i].count * shift * shift;
    }
  return whole;
}

static inline double
plt_moments_squares_within (const PltMoments *parts, size_t n_parts)
{
  double squares = 0;

  for (size_t i = 0; i < n_parts; i++)
    squares += parts[i].squares;
  return squares;
}

static inline PltMoments
plt_moments_pool (const PltMoments *parts, size_t n_parts)
{
  PltMoments whole = plt_moments_between (parts, n_parts);

  whole.squares += plt_moments_squares_within (parts, n_parts);
  return whole;
}
