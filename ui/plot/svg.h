/* SVG files. Cairo writes the drawing. It would write text as outlines, so a stand-in is drawn for
 * each text and replaced as the file is written, which keeps its place in the order and its clip.
 */
#pragma once

#include "io/bytes/save.h"
#include "plot/canvas.h"

/* Returns: (transfer full): a surface of @size points that writes to @draft when it is finished. */
cairo_surface_t *plt_svg_surface_new (PltDraft *draft, PltXY size);

/* Whether @cr draws straight on such a surface. */
bool plt_svg_is_target (cairo_t *cr);

/* Takes @element, and has it written in place of a drawing that reaches from the origin to @size.
 */
void plt_svg_insert (cairo_t *cr, char *element, PltXY size);
