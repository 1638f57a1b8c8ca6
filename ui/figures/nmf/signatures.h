/* The classes of mutation, drawn as is the custom: in blocks of fixed order and colour. The schemes
 * are single-base substitutions (SBS96), doublets (DBS78), and insertions and deletions (ID83). */
#pragma once

#include "base/matrix.h"
#include "plot/figure.h"

typedef struct PltNmfScheme PltNmfScheme;

/* Puts in @places where each row of @w stands in the customary order. A few classes may be absent.
 * Returns: their scheme, or NULL if the rows are not the classes of one. */
const PltNmfScheme *plt_nmf_place_classes (const PltMatrix *w, double *places);

/* Returns: (transfer none): a new panel with a bar for each of the @n @values, at its @places. */
PltPanel *plt_nmf_add_signature (PltFigure *figure, const PltNmfScheme *scheme, const char *title,
                                 const PltAxisSpec *y, const double *places, const double *values,
                                 size_t n, bool hides_contexts);
