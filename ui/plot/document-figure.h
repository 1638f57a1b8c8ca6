/* A figure in a document: the heights that suit it at a width, and drawing it at one of them. */
#pragma once

#include "plot/canvas.h"
#include "plot/montage.h"

typedef struct
{
  const PltMontage *montage;
  PltMontage *own; /* The same, unless it is the user's, which keeps its shape. */
  bool is_part;
  double width;
  double least, usual, most; /* Heights, with text of its true size. */
} PltDocumentFigure;

/* Appends @figure to @figures: in parts, each with some rows of its panels, if it is much too tall
 * for the @room on a page. */
void plt_document_figures_add (GPtrArray *figures, const PltFigure *figure,
                               const PltFigureStyle *style, PltXY room);

/* Borrows @montage. */
PltDocumentFigure *plt_document_figure_new_fixed (const PltMontage *montage);
void plt_document_figure_free (PltDocumentFigure *figure);

/* Gives @figure the whole @width, or else half of a page's. The latter fails for a figure that
 * would be hard to read there. */
void plt_document_figure_fit_wide (PltDocumentFigure *figure, double width);
bool plt_document_figure_fit_narrow (PltDocumentFigure *figure, double width);

/* Draws from @corner, scaled down if @height is below its least. */
void plt_document_figure_draw (const PltDocumentFigure *figure, cairo_t *cr, PltXY corner,
                               double height);
