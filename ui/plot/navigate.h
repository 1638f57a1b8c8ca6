/* Zooming and panning. Each changes the view state of a layout, which is then out of date. */
#pragma once

#include "plot/layout.h"

/* Returns: the frame at @point or within @reach of it, or NULL. */
const PltFrame *plt_layout_find_frame (const PltLayout *layout, PltXY point, double reach);

/* Magnifies by @factor around @fixed. Curves are zoomed along their positions alone, and their
 * values follow. Zooming out ends at the whole. */
void plt_layout_zoom (const PltLayout *layout, const PltFrame *frame, PltXY fixed, double factor);

/* Shows what lies between two positions of the page. */
void plt_layout_zoom_between (const PltLayout *layout, const PltFrame *frame, PltAxisId axis,
                              double from, double to);

/* Moves the content by @shift along the axes that are zoomed, as far as the data goes. */
void plt_layout_pan (const PltLayout *layout, const PltFrame *frame, PltXY shift);

/* Returns: the span of @frame that can be dragged, or NULL. */
const PltMark *plt_frame_draggable_span (const PltFrame *frame);

/* Returns: the x values that the series of @frame cover, as a scale from 0 to 1. */
PltScale plt_frame_data_scale (const PltFrame *frame);
