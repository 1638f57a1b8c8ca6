/* Figures of how the components of other runs match those of the first, each at its chosen rank.
 * A builder returns NULL if the run has nothing for it. */
#pragma once

#include "figures/presenter.h"

PltFigure *plt_nmf_draw_matches (const PltRun *const *runs, size_t n_runs);
PltFigure *plt_nmf_draw_similarity (const PltRun *const *runs, size_t n_runs);
