/* Draws heat maps and pictures at the resolution of the output, because viewers blur an image that
 * they have to enlarge. A pixel that covers several cells shows their mean. */
#pragma once

#include "plot/layout.h"

void plt_draw_map (PltCanvas *canvas, const PltFrame *frame);
void plt_draw_colour_scale (PltCanvas *canvas, PltColourMap map, PltRange range, PltBox box);
