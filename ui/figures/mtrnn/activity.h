/* The inner workings of a network that has been run. Each gives NULL until the run has them. */
#pragma once

#include "figures/presenter.h"

/* A heat map of units against time for each timescale. */
PltFigure *plt_activity_figure (const PltRun *run, const char *sequence);

/* The paths of all the sequences through the fast and the slow context. */
PltFigure *plt_components_figure (const PltRun *run, size_t item);
PltFigure *plt_weights_figure (const PltRun *run, size_t item);
