/* The 96 classes of single-base substitution, drawn as is the custom: six kinds of substitution in
 * fixed colours, each with its 16 pairs of neighbouring bases. */
#pragma once

#include "base/matrix.h"
#include "plot/figure.h"

/* Puts in @places where each row of @w stands in the customary order.
 * Returns: false if the rows are not the 96 classes. */
bool plt_nmf_place_classes (const PltMatrix *w, double *places);

/* Returns: (transfer none): a new panel with a bar for each of @values, at its @places. */
PltPanel *plt_nmf_add_signature (PltFigure *figure, const char *title, const PltAxisSpec *y,
                                 const double *places, const double *values, bool hides_contexts);
