/* The actions of a plot, with their keys and their menu. The keys work only while the plot has the
 * focus, and a disabled action leaves its key to the window. */
#pragma once

#include "plot-view/plot-view.h"
#include "plot/range.h"

void plt_plot_view_init_actions (PltPlotView *self);
void plt_plot_view_show_menu (PltPlotView *self, PltXY place);

/* Makes a button that opens the view's context menu. */
GtkWidget *plt_plot_view_new_menu_button (PltPlotView *self);
