/* Turns ranks among n draws into normal scores. All variables have the same n, so where there are
 * many, and a list of every rank's score stays in the cache, they look theirs up in that. */
#pragma once

#include "cpu/device.h"
#include "cpu/mcmc/score-table.h"

#define PLT_MAX_LISTED_DRAWS ((size_t) 1 << 17)
#define PLT_MIN_VARIABLES_TO_LIST 4 /* For each thread, since one alone makes the list. */

typedef struct
{
  PltScoreAnchor *anchors;
  size_t n;
  double *list; /* NULL, or the scores of ranks 1 to n, and then those of 1.5 to n + 0.5. */
} PltScorer;

/* The caller then fills the anchors. */
static inline void
plt_scorer_init (PltScorer *scorer, PltCpuArena *arena, size_t max_draws, size_t n_variables_each)
{
  scorer->anchors =
      plt_cpu_arena_take (arena, plt_score_table_size (max_draws), 1, sizeof (PltScoreAnchor));
  if (max_draws <= PLT_MAX_LISTED_DRAWS && n_variables_each >= PLT_MIN_VARIABLES_TO_LIST)
    scorer->list = plt_cpu_arena_take (arena, 2, max_draws, sizeof (double));
}

static inline void
plt_scorer_set_draws (PltScorer *scorer, size_t n)
{
  const bool is_listed = scorer->n == n;

  scorer->n = n;
  if (scorer->list == NULL || is_listed || n == 0)
    return;
  for (int32_t i = 0; i < (int32_t) n; i++)
    {
      scorer->list[i] = i + 1;
      scorer->list[n + i] = i + 1.5;
    }
  plt_score_ranks (scorer->anchors, n, scorer->list, 2 * n - 1);
}

/* Of a scorer that has a list: the score of the tied draws from place @first up to @end. */
static inline double
plt_scorer_look_up (PltScorer scorer, size_t first, size_t end)
{
  return scorer.list[(first + end - 1) / 2 + (first + end - 1) % 2 * scorer.n];
}
