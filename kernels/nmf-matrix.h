/* The matrix that NMF factorises, dense or as compressed sparse rows. It owns nothing. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct
{
  size_t n_rows, n_columns;
  const double *values; /* Row by row. NaN is a missing entry; all others are finite and >= 0. */

  /* NULL if it is dense. A listed entry may be 0 too. */
  const size_t *row_starts; /* n_rows + 1 */
  const uint32_t *columns;  /* Rising within each row. */
  double unlisted;          /* The value of every other entry: 0 or NaN. */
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

static inline bool
plt_nmf_has_missing (const PltNmfMatrix *x)
{
  const size_t n_values = plt_nmf_n_values (x);

  for (size_t i = 0; i < n_values; i++)
    if (isnan (x->values[i]))
      return true;
  return isnan (x->unlisted);
}

/* @to is @n_columns x @n_rows. */
static inline void
plt_nmf_transpose_dense (double *to, const double *from, size_t n_rows, size_t n_columns)
{
  const size_t band = 16; /* Rows read side by side, so that whole cache lines are written. */

  for (size_t first = 0; first < n_rows; first += band)
    for (size_t j = 0; j < n_columns; j++)
      for (size_t i = first; i < first + band && i < n_rows; i++)
        to[j * n_rows + i] = from[i * n_columns + j];
}

/* Returns: the transpose of sparse @x, in the caller's arrays. */
static inline PltNmfMatrix
plt_nmf_transpose_sparse (const PltNmfMatrix *x, double *values, size_t *row_starts,
                          uint32_t *columns)
{
  const PltNmfMatrix transposed = { x->n_columns, x->n_rows, values,
                                    row_starts,   columns,   x->unlisted };

  memset (row_starts, 0, (x->n_columns + 1) * sizeof *row_starts);
  for (size_t index = 0; index < plt_nmf_n_values (x); index++)
    row_starts[x->columns[index]]++;
  for (size_t j = 0; j < x->n_columns; j++)
    row_starts[j + 1] += row_starts[j];

  /* Each now marks its row's end, and filling backwards leaves it at the start. */
  for (size_t i = x->n_rows; i-- > 0;)
    for (size_t index = x->row_starts[i]; index < x->row_starts[i + 1]; index++)
      {
        const size_t place = --row_starts[x->columns[index]];

        values[place] = x->values[index];
        columns[place] = (uint32_t) i;
      }
  return transposed;
}
