/* Draws the layers of a panel. */
#pragma once

#include "plot/layout.h"

#define PLT_MARKER_RADIUS 0.27 /* In ems. */
#define PLT_TINT 0.22          /* The opacity of histograms. */
#define PLT_SPAN_LOOK ((PltLook){ PLT_SHAPE_AREA, PLT_COLOUR_NEUTRAL, .opacity = 0.14 })

/* Sets the colour, width and dashes of a line. */
void plt_use_pen (PltCanvas *canvas, PltLook look, double opacity);

/* Adds the marker that goes with @colour to the path. */
void plt_add_marker (PltCanvas *canvas, int32_t colour, PltXY centre, double radius);

/* The sample of @look in a legend. */
void plt_draw_swatch (PltCanvas *canvas, PltLook look, PltBox box);

void plt_draw_line (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series,
                    PltLook look);

/* Empties @lines, a queue of PltSeries, into faint images: one for each colour. */
void plt_draw_crowd (PltCanvas *canvas, const PltFrame *frame, GQueue *lines);

/* Each of the other shapes. */
void plt_draw_shapes (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series);
void plt_draw_markers (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series);

/* The regions and series that @state does not hide. */
void plt_draw_layers (PltCanvas *canvas, const PltFrame *frame, PltViewState *state);

void plt_draw_map (PltCanvas *canvas, const PltFrame *frame);
void plt_draw_colour_scale (PltCanvas *canvas, PltRange range, PltBox box);

PltLook plt_region_look (const PltRegions *regions, size_t level);
void plt_draw_region (PltCanvas *canvas, const PltFrame *frame, const PltRegions *regions,
                      size_t level);

/* Returns: @point, moved to just outside the frame if it is further away, since cairo's
 * coordinates are 24-bit numbers. Keeps horizontal and vertical edges true. */
static inline PltXY
plt_frame_confine (const PltFrame *frame, PltXY point)
{
  const PltBox near = plt_box_grow (frame->box, 1e4);

  return (PltXY){ CLAMP (point.x, near.left, near.right), CLAMP (point.y, near.top, near.bottom) };
}
