/* A widget that shows a figure in the current style. */
#pragma once

#include "plot/figure.h"

#include <gtk/gtk.h>

#define PLT_TYPE_PLOT_VIEW (plt_plot_view_get_type ())
G_DECLARE_FINAL_TYPE (PltPlotView, plt_plot_view, PLT, PLOT_VIEW, GtkWidget)

GtkWidget *plt_plot_view_new (void);

/* Takes @figure, which may be NULL. While @is_live, the axes grow in steps and do not jitter. */
void plt_plot_view_set_figure (PltPlotView *self, PltFigure *figure, bool is_live);
