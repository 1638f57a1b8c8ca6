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
  const void *values; /* Row by row. NaN is a missing entry; all others are finite and >= 0. */

  /* NULL if it is dense. A listed entry may be 0 too. */
  const size_t *row_starts; /* n_rows + 1 */
  const uint32_t *columns;  /* Rising within each row. */
  double unlisted;          /* The value of every other entry: 0 or NaN. */

  bool is_single; /* The values are floats, not doubles. */
} PltNmfMatrix;

static inline size_t
plt_nmf_value_bytes (const PltNmfMatrix *x)
{
  return x->is_single ? sizeof (float) : sizeof (double);
}

static inline double
plt_nmf_value (const PltNmfMatrix *x, size_t index)
{
  return x->is_single ? ((const float *) x->values)[index] : ((const double *) x->values)[index];
}

/* Writes into @values, which have the type of those of @x. */
static inline void
plt_nmf_set_value (const PltNmfMatrix *x, void *values, size_t index, double value)
{
  if (x->is_single)
    ((float *) values)[index] = (float) value;
  else
    ((double *) values)[index] = value;
}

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

/* Returns: @n_rows of @x from @first on. If it is sparse, their starts go in @row_starts. */
static inline PltNmfMatrix
plt_nmf_some_rows (const PltNmfMatrix *x, size_t first, size_t n_rows, size_t *row_starts)
{
  const size_t skipped = plt_nmf_row_start (x, first);
  PltNmfMatrix some = *x;

  some.n_rows = n_rows;
  some.values = (const char *) x->values + skipped * plt_nmf_value_bytes (x);
  if (x->row_starts == NULL)
    return some;
  for (size_t i = 0; i <= n_rows; i++)
    row_starts[i] = x->row_starts[first + i] - skipped;
  some.row_starts = row_starts;
  some.columns += skipped;
  return some;
}

/* Transposes dense @x into @values, which is x->n_columns x x->n_rows. */
static inline void
plt_nmf_transpose_values (const PltNmfMatrix *x, void *values)
{
  const size_t band = 16; /* Rows read side by side, so that whole cache lines are written. */

  for (size_t first = 0; first < x->n_rows; first += band)
    for (size_t j = 0; j < x->n_columns; j++)
      for (size_t i = first; i < first + band && i < x->n_rows; i++)
        plt_nmf_set_value (x, values, j * x->n_rows + i, plt_nmf_value (x, i * x->n_columns + j));
}

/* Transposes @from, @n_rows x @n_columns, into @to. */
static inline void
plt_nmf_transpose_dense (double *to, const double *from, size_t n_rows, size_t n_columns)
{
  const PltNmfMatrix factor = { n_rows, n_columns, from, NULL, NULL, 0, false };

  plt_nmf_transpose_values (&factor, to);
}

/* Returns: the transpose of sparse @x, in the caller's arrays. */
static inline PltNmfMatrix
plt_nmf_transpose_sparse (const PltNmfMatrix *x, void *values, size_t *row_starts,
                          uint32_t *columns)
{
  const PltNmfMatrix transposed = { x->n_columns, x->n_rows,   values,      row_starts,
                                    columns,      x->unlisted, x->is_single };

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

        plt_nmf_set_value (x, values, place, plt_nmf_value (x, index));
        columns[place] = (uint32_t) i;
      }
  return transposed;
}
