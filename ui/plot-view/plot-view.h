/* A widget that shows a figure in the current style, and lets the user explore it. Its height
 * follows from its width. It has no background of its own, and looks best on that of a view.
 *
 * Its signals:
 *   "painted"                   the figure that was set last is on the screen.
 *   "explored"                  the user has zoomed, or changed an axis or what is shown.
 *   "span-dragged" (double)     where the edge of a draggable span was put, from 0 to 1 across the
 *                               x values of the data.
 *   "followed" (const PltHit *) a sample was clicked, in a view that offers links.
 *   "scrubbed" (guint)          the step to which a click would move the playhead. */
#pragma once

#include "plot/view-state.h"

#include <gtk/gtk.h>
#include <json-glib/json-glib.h>

#define PLT_TYPE_PLOT_VIEW (plt_plot_view_get_type ())
G_DECLARE_FINAL_TYPE (PltPlotView, plt_plot_view, PLT, PLOT_VIEW, GtkWidget)

GtkWidget *plt_plot_view_new (void);

/* Takes @figure, which may be NULL. While @is_live, the axes grow in steps and do not jitter. The
 * zoom stays for as long as the figures have the same titles. */
void plt_plot_view_set_figure (PltPlotView *self, PltFigure *figure, bool is_live);

/* Returns: (transfer none): the figure, or NULL. */
PltFigure *plt_plot_view_get_figure (PltPlotView *self);

/* Returns: (transfer none): what the user has changed about its look. */
const PltViewState *plt_plot_view_get_state (PltPlotView *self);

/* Has the view ask for no particular height. */
void plt_plot_view_take_any_height (PltPlotView *self);
void plt_plot_view_offer_links (PltPlotView *self);

/* A @step of -1 shows no playhead. */
void plt_plot_view_set_playhead (PltPlotView *self, ptrdiff_t step);

/* As in plot/view-state-json.h. The view must have a figure. */
void plt_plot_view_remember (PltPlotView *self, JsonObject *memory);
void plt_plot_view_recall (PltPlotView *self, JsonObject *memory);
