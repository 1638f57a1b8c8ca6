/* What a plot view derives from its figure and its view state: the canvas, the layout and which
 * actions are enabled. The widget, the pointer and the actions call this file, and it calls none of
 * them. */
#pragma once

#include "plot-view/plot-view.h"
#include "plot/readout.h"

/* Returns: (transfer none): the canvas for the present font, style and scale. */
PltCanvas *plt_plot_view_get_canvas (PltPlotView *self);

/* Returns: the layout for the present size, or NULL if there is nothing to show. */
const PltLayout *plt_plot_view_get_layout (PltPlotView *self);

/* Returns: the frame that the keys and the menu act on, or NULL if there are no frames. */
const PltFrame *plt_plot_view_get_active_frame (PltPlotView *self);

/* Has the layout and the texture made again when they are needed. */
void plt_plot_view_drop_drawing (PltPlotView *self);

void plt_plot_view_update_actions (PltPlotView *self);

/* Redraws the view and updates its actions. */
void plt_plot_view_redraw (PltPlotView *self);

/* Redraws the view and emits "explored". Call it after every change that the user makes. */
void plt_plot_view_refresh (PltPlotView *self);

/* Sets what a screen reader says of the view. */
void plt_plot_view_describe (PltPlotView *self, const char *description);

/* Emits "span-dragged" with @share, clamped to 0 to 1. */
void plt_plot_view_move_span (PltPlotView *self, double share);

/* Emits "followed" for the sample of @readout, if the view offers links and has that sample. */
void plt_plot_view_follow (PltPlotView *self, PltReadout readout);
