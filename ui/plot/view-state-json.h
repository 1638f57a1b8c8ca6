/* Keeps a view state between figures and across restarts. One object serves all the figures that
 * take turns in a view: they share their axes' scales, smoothing and hidden series, and each has
 * its own zoom. */
#pragma once

#include "plot/view-state.h"

#include <json-glib/json-glib.h>

/* Returns: (transfer full): a digest of the titles, which tell what a figure is of. */
char *plt_figure_name_subject (const PltFigure *figure);

/* Writes @state, which is that of @figure, into @memory. */
void plt_view_state_remember (const PltViewState *state, const PltFigure *figure,
                              JsonObject *memory);

/* Gives @state what @memory has for @figure. Anything that is not understood is passed over. */
void plt_view_state_recall (PltViewState *state, const PltFigure *figure, JsonObject *memory);
