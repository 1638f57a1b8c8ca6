/* The ranks of a variable's draws among a subset of them, from one sort of them all.
 *
 * A draw's place is its index among all n in rising order. The subset has a bit for each place, so
 * a rank is a count of the bits before one. Those bits stay in the cache, where scores written to
 * each draw's position in rising order would miss it every time. */
#pragma once

#include "cpu/mcmc/ranking.h"

#define PLT_PLACES_PER_WORD 64

typedef struct
{
  uint64_t bits;
  size_t n_before; /* Members at earlier places, as of the last plt_subset_count(). */
} PltSubsetWord;

/* The places of a draw and its equals. */
typedef struct
{
  uint32_t first, end;
} PltTies;

typedef struct
{
  size_t n;
  uint32_t *positions; /* Of the draw at each place. */
  uint32_t *places;    /* Of the draw at each position. */
  PltTies *ties;       /* Of the draw at each position, if any two draws are equal. */
  bool has_ties;
  PltSubsetWord *words;
} PltSubset;

#define plt_subset_init PLT_VARIANT (plt_subset_init)
#define plt_subset_start PLT_VARIANT (plt_subset_start)
#define plt_subset_toggle PLT_VARIANT (plt_subset_toggle)
#define plt_subset_count PLT_VARIANT (plt_subset_count)
#define plt_subset_find PLT_VARIANT (plt_subset_find)
#define plt_subset_score PLT_VARIANT (plt_subset_score)

/* Takes the arrays of @n_subsets, for @n draws each. */
void plt_subset_init (PltSubset *subsets, size_t n_subsets, PltCpuArena *arena, size_t n);

/* Makes it the empty subset of the draws that @ranking has sorted. */
void plt_subset_start (PltSubset *subset, const PltRanking *ranking);

/* Of the draws between two positions, which come in either order, members leave and others join. */
void plt_subset_toggle (PltSubset *subset, size_t from, size_t to);

/* Must come between a toggle and the two below. */
void plt_subset_count (PltSubset *subset);

/* Returns: the position of the member that has @n_below others before it. */
size_t plt_subset_find (const PltSubset *subset, size_t n_below);

/* Fills @scores with the normal scores of the members at the positions of @span. Ties take their
 * mean rank. */
void plt_subset_score (const PltSubset *subset, PltRowSpan span, const PltScorer *scorer,
                       double *scores);
