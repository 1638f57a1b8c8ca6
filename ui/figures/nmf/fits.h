/* Figures of how the fits went: their curves, the comparison of ranks, and the residuals. A
 * builder returns NULL if the run has nothing for it. */
#pragma once

#include "figures/presenter.h"

PltFigure *plt_nmf_draw_objective (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_ranks (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_consensus (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_residuals (const PltRun *run, size_t item);

/* The comparison of ranks, with a rule at the picked one unless the run chose it. */
PltFigure *plt_nmf_draw_picked_rank (const PltSelection *selection);

/* Each picks the rank or the sample that was clicked. */
bool plt_nmf_follow_rank (PltSelection *selection, const PltHit *hit);
bool plt_nmf_follow_residual (PltSelection *selection, const PltHit *hit);
