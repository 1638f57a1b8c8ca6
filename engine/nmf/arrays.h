/* Rearranging and surveying a matrix, dense or sparse alike. */
#pragma once

#include "io/array.h"
#include "nmf-matrix.h"

static inline PltNmfMatrix
plt_nmf_view (const PltArray *array)
{
  return (PltNmfMatrix){ array->n_rows,     array->n_columns, array->values,
                         array->row_starts, array->columns,   0 };
}

/* Reads a row from left to right. @cursor begins at the row's start, and is moved along. */
double plt_nmf_entry_at (const PltNmfMatrix *x, size_t row, size_t column, size_t *cursor);

/* Returns: (transfer full): the @n labels at @indices. */
GStrv plt_nmf_pick_labels (const char *const *labels, const size_t *indices, size_t n);

/* Keeps the @n_kept columns in @kept, which rises. */
void plt_nmf_keep_columns (PltArray *array, const size_t *kept, size_t n_kept);

bool plt_nmf_transpose (PltArray *array, GError **error);

typedef struct
{
  double sum, mean; /* Of the entries that are not missing. */
  size_t n_positive, n_zeros, n_missing;
  size_t n_empty_rows, n_empty_columns; /* Those with no positive entry. */
} PltNmfCensus;

PltNmfCensus plt_nmf_census (const PltNmfMatrix *x);
