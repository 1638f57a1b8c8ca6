/* One sequence's rows in a matrix of steps, and the line that they draw. */
#pragma once

#include "base/matrix.h"
#include "plot/figure.h"

typedef struct
{
  const double *values; /* Borrowed, and row-major. */
  size_t n_steps, n_columns;
  size_t first; /* The step that the values start at. */
} PltStretch;

/* Returns: (transfer full): the stretches of @steps, which may be NULL and which they borrow. */
GHashTable *plt_stretches_new (const PltMatrix *steps);

/* Has no steps if there is no such sequence. */
PltStretch plt_stretches_find (GHashTable *stretches, const char *sequence);

/* How rows become points. */
typedef struct
{
  size_t x, y;          /* Columns. */
  bool is_over_time;    /* x is the step. */
  bool y_is_change;     /* From the step before. */
  double scale, offset; /* Of y. A scale of 0 counts as 1. */
  bool is_played;       /* The playhead marks its step on the line. */
} PltProjection;

/* Adds a line with the look and the names of @line, unless @stretch is empty. */
void plt_stretch_draw (PltStretch stretch, const PltProjection *projection, PltLineSpec line,
                       PltPanel *panel);

/* Marks the first row, for a @projection of two columns as they are. */
void plt_stretch_mark_start (PltStretch stretch, const PltProjection *projection,
                             PltLineSpec marker, PltPanel *panel);
