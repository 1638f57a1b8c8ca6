/* The figures that set several runs of one kind side by side. Any thread. */
#pragma once

#include "figures/differences.h"
#include "figures/presenter.h"

/* Returns: (transfer container): the PltFigureSpec of each, which only this file can build. */
GPtrArray *plt_comparison_specs (const PltKind *kind);

/* @item is the first run's, and the others' are found by its id.
 * Returns: (transfer full): the figure, or NULL if the runs have nothing for it. */
PltFigure *plt_comparison_build (const PltFigureSpec *spec, const PltRun *const *runs,
                                 size_t n_runs, size_t item);

/* As plt_comparison_build(), for a figure that is not built jointly. @looks has a PltRunLook for
 * each run. */
PltFigure *plt_comparison_overlay (const PltFigureSpec *spec, const PltRun *const *runs,
                                   const GArray *looks, size_t item);

/* The two steps of a figure that is not built jointly, so that one run at a time need be in memory.
 */

/* @item_id may be NULL. Returns: (transfer full): the run's own figure, or NULL if it has none. */
PltFigure *plt_comparison_build_part (const PltFigureSpec *spec, const PltRun *run,
                                      const char *item_id);

typedef struct
{
  const PltFigure *figure; /* Or NULL. */
  const PltRunLook *look;
  double seconds; /* That the run computed for. */
} PltComparedPart;

/* Sorts @parts, of PltComparedPart, as the legend lists them.
 * Returns: (transfer full): the figure, or NULL if no part has one. */
PltFigure *plt_comparison_join_parts (const PltFigureSpec *spec, GArray *parts);
