/* Draws a line in a time that depends on the width of the frame, not on the number of samples.
 * Samples that share a column of pixels are reduced to their least and greatest, so a spike always
 * survives. */
#pragma once

#include "plot/layout.h"

void plt_draw_line (PltCanvas *canvas, const PltFrame *frame, const PltSeries *series,
                    PltLook look);

/* Empties @lines, a queue of PltSeries, into faint images: one for each colour. */
void plt_draw_dense_lines (PltCanvas *canvas, const PltFrame *frame, GQueue *lines);
