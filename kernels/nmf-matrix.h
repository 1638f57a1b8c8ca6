/* The matrix that NMF factorises, dense or as compressed sparse rows. It owns nothing. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct
{
  size_t n_rows, n_columns;
  const double *values; /* Row by row. NaN is a missing entry; all others are finite and >= 0. */

  /* NULL if it is dense. An entry that is not listed is 0, and a listed one may be 0 too. */
  const size_t *row_starts; /* n_rows + 1 */
  const uint32_t *columns;  /* Rising within each row. */
} PltNmfMatrix;

/* Where @row begins among the values. @row may be n_rows, which gives their count. */
static inline size_t
plt_nmf_row_start (const PltNmfMatrix *x, size_t row)
{
  return x->row_starts != NULL ? x->row_starts[row] : row * x->n_columns;
}

static inline size_t
plt_nmf_n_values (const PltNmfMatrix *x)
{
  return plt_nmf_row_start (x, x->n_rows);
}

/* The column of the value at @index, which lies in @row. */
static inline size_t
plt_nmf_column_at (const PltNmfMatrix *x, size_t row, size_t index)
{
  return x->row_starts != NULL ? x->columns[index] : index - row * x->n_columns;
}
