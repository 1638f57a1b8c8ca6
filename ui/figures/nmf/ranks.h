/* The list of a run's ranks. */
#pragma once

#include "figures/selection.h"

extern const PltList plt_nmf_rank_list;

/* Returns: the metric of @key at the rank that is picked. */
double plt_nmf_picked_metric (const PltSelection *selection, const char *key);
