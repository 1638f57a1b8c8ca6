/* Paints a view's figure on another thread, so that no figure holds up the main loop. */
#pragma once

#include "plot-view/plot-view.h"

/* Begins to paint, if the view's texture is out of date and no painting is under way. When that is
 * done, the view is redrawn and emits "painted". */
void plt_plot_view_paint (PltPlotView *self);
