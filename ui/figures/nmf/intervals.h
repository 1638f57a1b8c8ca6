/* The figure of each column's credible weights, after Gibbs sampling. A builder returns NULL if
 * the run has nothing for it. */
#pragma once

#include "figures/presenter.h"

PltFigure *plt_nmf_draw_intervals (const PltRun *run, size_t item);
