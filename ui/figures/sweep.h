/* The figure of a sweep: the runs' results against a parameter that the user varied. Any thread. */
#pragma once

#include "plot/figure.h"
#include "run/run.h"

/* Every headline result, against the parameter with the most values.
 * Returns: (transfer full): the figure, or NULL if the runs have nothing for it. */
PltFigure *plt_sweep_figure (const PltRun *const *runs, size_t n_runs);

/* One result of @records against @param. A @metric of NULL stands for the computing time.
 * Returns: (transfer full): the figure, or NULL until two runs have that result. */
PltFigure *plt_sweep_figure_of (const GPtrArray *records, const PltParam *param,
                                const PltMetric *metric);

/* Returns: the index of the record at @hit in that figure, which for a mean is the nearest of its
 * runs; or -1. */
ptrdiff_t plt_sweep_find_run (const GPtrArray *records, const PltParam *param,
                              const PltMetric *metric, const PltHit *hit);

/* Returns: (transfer full): "Closed-loop error (%)". @metric may be NULL here too. */
char *plt_word_result_title (const PltMetric *metric);
