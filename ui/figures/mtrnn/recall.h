/* The figures of a network's output against its targets, for both training and `generate`. */
#pragma once

#include "base/matrix.h"
#include "plot/figure.h"

/* The first two are matrices of steps: the same channels, and rows labelled with their sequences.
 */
typedef struct
{
  const PltMatrix *targets; /* May be NULL. A sequence may be shorter here, or absent. */
  const PltMatrix *outputs; /* NULL gives no figure. */
  const char *output_name;  /* "Closed loop" */

  /* Of a training run, or NULL: PLT_MTRNN_SEQUENCES and PLT_MTRNN_FORECAST. */
  const PltMatrix *scores, *forecasts;
} PltRecall;

/* Returns: (transfer full): a panel for each channel of @sequence, over time. */
PltFigure *plt_recall_over_time (PltRecall recall, const char *sequence);

/* The second channel against the first, so NULL if there is only one. A panel for @sequence, or if
 * that is NULL for each of the first few. */
PltFigure *plt_recall_paths (PltRecall recall, const char *sequence);
