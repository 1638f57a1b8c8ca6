/* Draws where a density is at least some level, by marching squares between the centres of its
 * bins. The pieces form one path, so no seams show between them. */
#pragma once

#include "plot/layout.h"

void plt_draw_region (PltCanvas *canvas, const PltFrame *frame, const PltRegions *regions,
                      size_t level);
