/* The figure of a sweep: the runs' headline results against a parameter in which they differ. */
#pragma once

#include "plot/figure.h"
#include "run/run.h"

/* Returns: (transfer full): the figure, or NULL if the runs have nothing for it. Any thread. */
PltFigure *plt_sweep_figure (const PltRun *const *runs, size_t n_runs);
