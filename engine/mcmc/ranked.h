/* One variable's draws in rising order, from which its quantiles and intervals are read. */
#pragma once

#include "shared/mcmc/bins.h"

#include <glib.h>
#include <stdbool.h>

#define PLT_N_RANKED_BINS ((size_t) 1 << 14)

typedef struct PltRanked PltRanked;

/* Most of the draws should lie in @range. With @merges, those in one of its PLT_N_RANKED_BINS equal
 * parts all take the value of one of them, which saves sorting them. */
PltRanked *plt_ranked_new (PltInterval range, bool merges);
void plt_ranked_free (PltRanked *ranked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltRanked, plt_ranked_free)

/* No value may be NaN. @weights are positive, or NULL. */
void plt_ranked_add (PltRanked *ranked, const double *values, const double *weights, size_t n);

/* Call it once, after adding at least one draw and before reading. */
void plt_ranked_sort (PltRanked *ranked);

double plt_ranked_quantile (const PltRanked *ranked, double share);

/* Returns: the first of the narrowest intervals that hold over @mass of the weight. */
PltInterval plt_ranked_narrowest (const PltRanked *ranked, double mass);
