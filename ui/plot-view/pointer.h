/* What the pointer does on a plot. Plain scrolling is left to the page. */
#pragma once

#include "plot-view/plot-view.h"
#include "plot/layout.h"

void plt_plot_view_init_pointer (PltPlotView *self);

/* Returns: the part of @frame that the drag in progress would zoom to. A flat drag takes the whole
 * height, and a narrow one the whole width. */
PltBox plt_plot_view_get_selection (PltPlotView *self, const PltFrame *frame);
