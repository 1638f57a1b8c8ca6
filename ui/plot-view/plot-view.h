/* A widget that shows a figure in the current style, and lets the user explore it. Its height
 * follows from its width. It has no background of its own, and looks best on that of a view.
 *
 * "span-dragged" (double) tells where the user has put the edge of a draggable span, from 0 to 1
 * across the x values of the data. */
#pragma once

#include "plot/figure.h"

#include <gtk/gtk.h>

#define PLT_TYPE_PLOT_VIEW (plt_plot_view_get_type ())
G_DECLARE_FINAL_TYPE (PltPlotView, plt_plot_view, PLT, PLOT_VIEW, GtkWidget)

GtkWidget *plt_plot_view_new (void);

/* Takes @figure, which may be NULL. While @is_live, the axes grow in steps and do not jitter. The
 * zoom stays for as long as the figures have the same titles. */
void plt_plot_view_set_figure (PltPlotView *self, PltFigure *figure, bool is_live);

/* Returns: (transfer none): the figure, or NULL. */
PltFigure *plt_plot_view_get_figure (PltPlotView *self);
