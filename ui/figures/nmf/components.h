/* Figures with a panel for each component: its picture, or its largest entries. A builder
 * returns NULL if the run has nothing for it. */
#pragma once

#include "figures/presenter.h"

PltFigure *plt_nmf_draw_images (const PltRun *run, size_t item);
PltFigure *plt_nmf_draw_top_features (const PltRun *run, size_t item);
