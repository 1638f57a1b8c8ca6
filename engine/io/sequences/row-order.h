/* Puts the rows of a group in the order of their times, and cuts it where they start again. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Each has a value for every row of the table. */
typedef struct
{
  const double *times;       /* Or NULL. */
  const GPtrArray *counters; /* Of const double *: the other columns that count. */
  const GPtrArray *endings;  /* Columns that are 1 on the last rows of an episode, else 0. */
} PltRowClocks;

/* Rearranges @rows, and sets @was_sorted if it had to.
 * Returns: (transfer full): where in @rows each sequence starts, then their number; as size_t. */
GArray *plt_order_rows (size_t *rows, size_t n_rows, PltRowClocks clocks, bool *was_sorted);
