/* What the searches for dropouts, glitches and pulses take and find. */
#pragma once

#include "io/sequences/sequences.h"

/* Any of its arrays may be NULL. */
typedef struct
{
  /* For each sequence. One that is held out has no say in what an outlier is, and its first
   * @prefixes steps are judged without the later ones. */
  const bool *is_held_out;
  const size_t *prefixes;

  const double *known_ranges; /* For each channel, a range that it is known to cover. */
} PltOutlierSearch;

static inline bool
plt_outlier_search_holds_out (PltOutlierSearch search, size_t s)
{
  return search.is_held_out != NULL && search.is_held_out[s];
}

typedef struct
{
  size_t sequence, step, channel;
  double value;
} PltOutlier;
