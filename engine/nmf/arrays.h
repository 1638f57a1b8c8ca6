/* Reads and selects from X, whether it is dense or sparse. */
#pragma once

#include "io/matrix/view.h"
#include "team.h"

/* Where a shard's rows lie in X. Only X is split: every shard has the whole of W and H. */
typedef struct
{
  size_t n_rows; /* Of the whole. */
  size_t first_row;
  PltTeam *team; /* NULL if it has them all. */
} PltNmfSplit;

/* Collective: completes @rows, split.n_rows x @width, of which each shard has filled in its own
 * @n_own. */
bool plt_nmf_join_rows (PltNmfSplit split, size_t n_own, double *rows, size_t width,
                        GError **error);

/* Reads a row from left to right. @cursor begins at the row's start, and is moved along. */
double plt_nmf_entry_at (const PltNmfMatrix *x, size_t row, size_t column, size_t *cursor);

double plt_nmf_find_entry (const PltNmfMatrix *x, size_t row, size_t column);
