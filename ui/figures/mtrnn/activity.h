/* The figures of a network's units: their activities, principal components and weights. Each
 * function returns NULL until the run has stored its data. */
#pragma once

#include "figures/presenter.h"

/* A heat map of units against time for each timescale. */
PltFigure *plt_activity_figure (const PltRun *run, const char *sequence);

/* The paths of all the sequences through the fast and the slow context. */
PltFigure *plt_components_figure (const PltRun *run, size_t item);
PltFigure *plt_weights_figure (const PltRun *run, size_t item);
