/* The figures of single runs, which a comparison overlays. Each run is loaded from the history,
 * drawn and freed before the next, so only its curves stay in memory. Any thread. */
#pragma once

#include "figures/comparison.h"

typedef struct PltPartCache PltPartCache;

/* @specs are those of plt_comparison_specs(). */
PltPartCache *plt_part_cache_new (PltHistory *history, GPtrArray *specs);
PltPartCache *plt_part_cache_ref (PltPartCache *cache);
void plt_part_cache_unref (PltPartCache *cache);

/* From now on nothing is loaded, so that work in hand ends soon. */
void plt_part_cache_abandon (PltPartCache *cache);

/* Returns: (transfer full): the stored run; NULL if it cannot be loaded or is no longer wanted. */
PltRun *plt_part_cache_load (PltPartCache *cache, int64_t id, GError **error);

typedef struct
{
  int64_t id;
  char *version;     /* Changes when the run's results do. */
  const PltRun *run; /* If only this process has it; else NULL. */
  const PltRunLook *look;
} PltWantedRun;

/* Overlays the figures of @wanted, an array of PltWantedRun, and forgets those of all other runs.
 * Returns: (transfer full): the figure, or NULL if none has any. */
PltFigure *plt_part_cache_overlay (PltPartCache *cache, const PltFigureSpec *spec,
                                   const GArray *wanted, const char *item_id);

/* Builds a figure that needs whole runs, from the first few of @wanted. */
PltFigure *plt_part_cache_build_jointly (PltPartCache *cache, const PltFigureSpec *spec,
                                         const GArray *wanted);
