/* A formula set as pieces of text and rules, after TeX's ways. Lengths are those of the canvas,
 * from the start of the baseline, with y downwards. */
#pragma once

#include "plot/range.h"

#include <pango/pangocairo.h>

typedef struct
{
  char *text;
  PltXY place; /* Of the start of its baseline. */
  double width, size;
  bool italic, bold;
} PltMathPiece;

typedef struct
{
  GArray *pieces; /* PltMathPiece, in reading order. */
  GArray *rules;  /* PltBox */
  double width;
  double ascent, descent; /* Of the ink, and at least 0. */
} PltFormula;

/* Measures with @layout, whose font gives the family; its text, size and style are changed. */
PltFormula *plt_formula_new (const char *tex, PangoLayout *layout, double size, bool bold);
void plt_formula_free (PltFormula *formula);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltFormula, plt_formula_free)

/* Each draws in the current colour. @layout is used as plt_formula_new() uses it. */
void plt_formula_draw_pieces (const PltFormula *formula, PangoLayout *layout, cairo_t *cr,
                              PltXY origin);
void plt_formula_draw_rules (const PltFormula *formula, cairo_t *cr, PltXY origin);
