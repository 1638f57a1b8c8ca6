#include "nmf/arrays.h"

#include "io/input.h"

#define DROPPED SIZE_MAX

double
plt_nmf_entry_at (const PltNmfMatrix *x, size_t row, size_t column, size_t *cursor)
{
  const size_t end = plt_nmf_row_start (x, row + 1);

  while (*cursor < end && plt_nmf_column_at (x, row, *cursor) < column)
    (*cursor)++;
  return *cursor < end && plt_nmf_column_at (x, row, *cursor) == column ? x->values[*cursor]
                                                                        : x->unlisted;
}

GStrv
plt_nmf_pick_labels (const char *const *labels, const size_t *indices, size_t n)
{
  GStrv picked = g_new0 (char *, n + 1);

  for (size_t i = 0; i < n; i++)
    picked[i] = g_strdup (labels[indices[i]]);
  return picked;
}

void
plt_nmf_keep_columns (PltArray *array, const size_t *kept, size_t n_kept)
{
  const PltNmfMatrix x = plt_nmf_view (array);
  g_autofree size_t *new_columns = g_new (size_t, x.n_columns);
  g_auto (GStrv) labels = g_steal_pointer (&array->column_labels);
  size_t from = 0, to = 0;

  for (size_t j = 0, next = 0; j < x.n_columns; j++)
    new_columns[j] = next < n_kept && kept[next] == j ? next++ : DROPPED;

  for (size_t i = 0; i < x.n_rows; i++)
    {
      for (; from < plt_nmf_row_start (&x, i + 1); from++)
        {
          const size_t column = new_columns[plt_nmf_column_at (&x, i, from)];

          if (column == DROPPED)
            continue;
          if (array->columns != NULL)
            array->columns[to] = (uint32_t) column;
          array->values[to++] = array->values[from];
        }
      if (array->row_starts != NULL)
        array->row_starts[i + 1] = to;
    }
  array->n_columns = n_kept;
  if (labels != NULL)
    array->column_labels = plt_nmf_pick_labels ((const char *const *) labels, kept, n_kept);
}

bool
plt_nmf_transpose (PltArray *array, GError **error)
{
  const PltNmfMatrix x = plt_nmf_view (array);
  const size_t n_values = MAX (plt_nmf_n_values (&x), 1);
  double *values = plt_input_realloc (NULL, n_values, sizeof (double), error);

  if (values == NULL)
    return false;

  g_autoptr (PltArray) old = g_memdup2 (array, sizeof *array);
  *array = (PltArray){ .n_rows = x.n_columns,
                       .n_columns = x.n_rows,
                       .values = values,
                       .row_labels = g_steal_pointer (&old->column_labels),
                       .column_labels = g_steal_pointer (&old->row_labels) };
  if (x.row_starts == NULL)
    {
      plt_nmf_transpose_dense (values, x.values, x.n_rows, x.n_columns);
      return true;
    }
  array->row_starts = g_new (size_t, array->n_rows + 1);
  array->columns = g_new (uint32_t, n_values);
  plt_nmf_transpose_sparse (&x, values, array->row_starts, array->columns);
  return true;
}

PltNmfCensus
plt_nmf_census (const PltNmfMatrix *x)
{
  const size_t n_entries = x->n_rows * x->n_columns;
  g_autofree bool *column_is_used = g_new0 (bool, x->n_columns);
  PltNmfCensus census = { .n_missing = isnan (x->unlisted) ? n_entries - plt_nmf_n_values (x) : 0 };

  for (size_t i = 0; i < x->n_rows; i++)
    {
      const size_t n_before = census.n_positive, end = plt_nmf_row_start (x, i + 1);

      for (size_t index = plt_nmf_row_start (x, i); index < end; index++)
        if (x->values[index] > 0)
          {
            census.sum += x->values[index];
            census.n_positive++;
            column_is_used[plt_nmf_column_at (x, i, index)] = true;
          }
        else if (isnan (x->values[index]))
          census.n_missing++;
      census.n_empty_rows += census.n_positive == n_before;
    }
  for (size_t j = 0; j < x->n_columns; j++)
    census.n_empty_columns += !column_is_used[j];
  census.n_zeros = n_entries - census.n_missing - census.n_positive;
  census.mean = census.sum / (double) (n_entries - census.n_missing);
  return census;
}
