/* Draws a figure that has been laid out: its text, axes and marks, and each layer in turn. */
#pragma once

#include "plot/layout.h"

/* Draws on canvas->cr, without a background. */
void plt_layout_draw (const PltLayout *layout, PltCanvas *canvas);

/* Returns: (transfer full): an image of the figure at the resolution of @canvas. The surface is in
 * error if it is too large. */
cairo_surface_t *plt_layout_paint (const PltLayout *layout, PltCanvas *canvas);
