/* A paragraph as SVG's own text, which other programs can edit. */
#pragma once

#include "plot/paragraph.h"

/* Returns: (transfer full): a <text> element for @paragraph, with its top left corner at the origin
 * of @cr and in its colour. An edit keeps the point at @anchor, from 0 to 1, of each line in place.
 * Rules in formulas are no text, so they are drawn on @cr. */
char *plt_svg_text_new (const PltParagraph *paragraph, double anchor, cairo_t *cr);
