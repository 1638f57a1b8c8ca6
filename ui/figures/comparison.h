/* The figures that set several runs of one kind side by side. Any thread. */
#pragma once

#include "figures/presenter.h"

/* Returns: (transfer container): the PltFigureSpec of each, which only this file can build. */
GPtrArray *plt_comparison_specs (const PltKind *kind);

/* Run i has colour i. @item is the first run's, and the others' are found by its name.
 * Returns: (transfer full): the figure, or NULL if the runs have nothing for it. */
PltFigure *plt_comparison_build (const PltFigureSpec *spec, const PltRun *const *runs,
                                 size_t n_runs, size_t item);
