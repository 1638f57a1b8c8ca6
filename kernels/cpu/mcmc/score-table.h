/* Normal scores: the standard normal quantile z for each rank among n draws. Solving for each would
 * take a quarter of the time of a long chain, and a table of them all would not stay in the cache.
 *
 * So z is solved only for anchors, 512 in each octave of probability. Four terms of Taylor's series
 * about the nearest give the rest to the last digit, since the fifth is then 1e-16. With u the step
 * in probability over the density at z, that is
 *
 *   z + u + z u^2 / 2 + (1 + 2 z^2) u^3 / 6 + z (7 + 6 z^2) u^4 / 24. */
#pragma once

#include "shared/mcmc/order.h"

#include <glib.h>

/* The bits of a probability above these say which anchor is nearest. */
#define PLT_BITS_BELOW_ANCHOR (52 - 9)

typedef struct
{
  double z, slope;
} PltScoreAnchor;

/* Anchors are numbered down from that of 1/2. */
PLT_FORMULA size_t
plt_score_anchor_of (double probability)
{
  const double half = 0.5;
  uint64_t bits, top;

  memcpy (&bits, &probability, sizeof bits);
  memcpy (&top, &half, sizeof top);
  return (top >> PLT_BITS_BELOW_ANCHOR) - (bits >> PLT_BITS_BELOW_ANCHOR);
}

PLT_FORMULA double
plt_score_anchor_probability (size_t anchor)
{
  double probability = 0.5;
  uint64_t bits;

  memcpy (&bits, &probability, sizeof bits);
  bits += ((uint64_t) 1 << (PLT_BITS_BELOW_ANCHOR - 1)) - (anchor << PLT_BITS_BELOW_ANCHOR);
  memcpy (&probability, &bits, sizeof bits);
  return probability;
}

/* How many anchors serve the ranks among up to @n draws. */
static inline size_t
plt_score_table_size (size_t n)
{
  return plt_score_anchor_of (0.5 / ((double) n + 1)) + 1;
}

static inline void
plt_score_table_fill (PltScoreAnchor *table, size_t n)
{
  for (size_t anchor = 0; anchor < plt_score_table_size (n); anchor++)
    {
      const double z = plt_normal_quantile (plt_score_anchor_probability (anchor));

      table[anchor] = (PltScoreAnchor){ z, sqrt (2 * M_PI) * exp (0.5 * z * z) };
    }
}

#define PLT_SCORES_AT_ONCE ((size_t) 256)

/* Replaces @n_ranks @values, which are ranks from 1 among @n draws, by their scores. The look-ups
 * have a loop of their own, which leaves the others to vector code. */
static inline void
plt_score_ranks (const PltScoreAnchor *table, size_t n, double *values, size_t n_ranks)
{
  const double middle = ((double) n + 1) / 2, scale = 1 / ((double) n + 0.25);
  double steps[PLT_SCORES_AT_ONCE];
  size_t indices[PLT_SCORES_AT_ONCE];
  PltScoreAnchor anchors[PLT_SCORES_AT_ONCE];

  for (size_t first = 0; first < n_ranks; first += PLT_SCORES_AT_ONCE)
    {
      const size_t count = MIN (PLT_SCORES_AT_ONCE, n_ranks - first);
      double *ranks = values + first;

      for (size_t i = 0; i < count; i++)
        {
          const double p = (middle - fabs (ranks[i] - middle) - 0.375) * scale;

          indices[i] = plt_score_anchor_of (p);
          steps[i] = p - plt_score_anchor_probability (indices[i]);
        }
      for (size_t i = 0; i < count; i++)
        memcpy (&anchors[i], &table[indices[i]], sizeof *anchors);
      for (size_t i = 0; i < count; i++)
        {
          const double z = anchors[i].z, u = steps[i] * anchors[i].slope;
          const double third = 1.0 / 6 + z * z * (1.0 / 3), fourth = z * (7.0 / 24 + z * z / 4);
          const double score = z + u * (1 + u * (z / 2 + u * (third + u * fourth)));

          ranks[i] = ranks[i] == middle ? 0 : copysign (score, ranks[i] - middle);
        }
    }
}
