/* Adds lines to a path with no more points than can be seen. Each costs a file some 20 bytes to
 * format and compress, which is most of the time that a figure takes. */
#pragma once

#include "plot/canvas.h"

/* Begins a new piece of the path. On paper, it leaves out points that lie within a quarter of a
 * pixel of the line that remains. */
void plt_add_polyline (PltCanvas *canvas, const PltXY *points, size_t n_points);
