/* The figures of a network's units: their activities, principal components and weights. Each
 * function returns NULL until the run has stored its data. */
#pragma once

#include "figures/presenter.h"

/* A heat map of units against time for each timescale, and one of the outputs. */
PltFigure *plt_activity_figure (const PltRun *run, size_t sequence);

/* The fast and the slow units of the first picked sequence, for a small pane. */
PltFigure *plt_picked_activity_figure (const PltSelection *selection);

/* The paths of all the sequences through the fast and the slow context. */
PltFigure *plt_components_figure (const PltRun *run, size_t item);

/* The paths of the picked sequences through the slowest context that the network has. */
PltFigure *plt_picked_context_figure (const PltSelection *selection);

PltFigure *plt_weights_figure (const PltRun *run, size_t item);
