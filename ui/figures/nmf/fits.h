/* Figures of how the fits went: their curves, the comparison of ranks, and the residuals. A
 * builder returns NULL if the run has nothing for it. */
#pragma once

#include "figures/presenter.h"

PltFigure *plt_nmf_draw_objective (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_ranks (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_consensus (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_residuals (const PltRun *run, size_t item);
