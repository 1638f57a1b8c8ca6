/* Pens, markers, and their samples in a legend. */
#pragma once

#include "plot/canvas.h"
#include "plot/figure-private.h"

#define PLT_MARKER_RADIUS 0.27 /* In ems. */
#define PLT_TINT 0.22          /* The opacity of histograms. */
#define PLT_SPAN_LOOK ((PltLook){ PLT_SHAPE_AREA, PLT_COLOUR_NEUTRAL, .opacity = 0.14 })

/* Sets the colour, width and dashes of a line. */
void plt_use_pen (PltCanvas *canvas, PltLook look, double opacity);

/* Never PLT_DASH_USUAL. */
PltDash plt_look_dash (PltLook look);

/* Returns: @look in the colour @rgb, with the dashes and the marker that it had. */
PltLook plt_look_recolour (PltLook look, uint32_t rgb);

/* Adds the marker of @look to the path. */
void plt_add_marker (PltCanvas *canvas, PltLook look, PltXY centre, double radius);

/* Draws a sample of @look in @box, for a legend. */
void plt_draw_swatch (PltCanvas *canvas, PltLook look, PltBox box);

/* @level counts outwards from the innermost region. */
PltLook plt_region_look (const PltRegions *regions, size_t level);
