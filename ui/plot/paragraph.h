/* Text broken into lines by Pango. Each formula in it is set apart, and stands in the layout as one
 * character of its own size. */
#pragma once

#include "plot/canvas.h"
#include "plot/math-layout.h"

typedef struct
{
  PangoLayout *layout;
  PangoLayout *piece_layout; /* For the pieces of formulas. */
  GPtrArray *formulas;       /* The PltFormula of each shape attribute of the layout. */
} PltParagraph;

void plt_paragraph_init (PltParagraph *paragraph);
void plt_paragraph_clear (PltParagraph *paragraph);

/* Lays out @text in the family of @font, at @em times the scale of @style. Text with formulas that
 * does not fit shrinks a little, and failing that is shortened in its plain form.
 * Returns: its size. */
PltXY plt_paragraph_set (PltParagraph *paragraph, const char *text,
                         const PangoFontDescription *font, double em, PltTextStyle style);

/* Draws in the current colour, with its top left corner at the origin. */
void plt_paragraph_draw (const PltParagraph *paragraph, cairo_t *cr);

/* Returns: the formula that @run of a paragraph stands for, or NULL. */
const PltFormula *plt_paragraph_run_formula (const PangoGlyphItem *run);
