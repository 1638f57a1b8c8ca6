/* Figures of whole factors: their heat maps, and how much of each component the columns hold. A
 * builder returns NULL if the run has nothing for it. */
#pragma once

#include "figures/presenter.h"

PltFigure *plt_nmf_draw_w (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_h (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_shares (const PltRun *run, size_t item);
