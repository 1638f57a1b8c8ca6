/* SVG files. Cairo writes the drawing. */
#pragma once

#include "io/bytes/save.h"
#include "plot/canvas.h"

/* Returns: (transfer full): a surface of @size points that writes to @draft when it is finished. */
cairo_surface_t *plt_svg_surface_new (PltDraft *draft, PltXY size);
