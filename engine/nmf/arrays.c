#include "nmf/arrays.h"

#define DROPPED SIZE_MAX

double
plt_nmf_entry_at (const PltNmfMatrix *x, size_t row, size_t column, size_t *cursor)
{
  const size_t end = plt_nmf_row_start (x, row + 1);

  while (*cursor < end && plt_nmf_column_at (x, row, *cursor) < column)
    (*cursor)++;
  return *cursor < end && plt_nmf_column_at (x, row, *cursor) == column ? plt_nmf_value (x, *cursor)
                                                                        : x->unlisted;
}

double
plt_nmf_find_entry (const PltNmfMatrix *x, size_t row, size_t column)
{
  size_t first = plt_nmf_row_start (x, row), end = plt_nmf_row_start (x, row + 1);

  if (x->row_starts == NULL)
    return plt_nmf_value (x, first + column);
  while (first < end)
    {
      const size_t middle = first + (end - first) / 2;

      if (x->columns[middle] < column)
        first = middle + 1;
      else
        end = middle;
    }
  return plt_nmf_entry_at (x, row, column, &first);
}

bool
plt_nmf_join_rows (PltNmfSplit split, size_t n_own, double *rows, size_t width, GError **error)
{
  const size_t end = split.first_row + n_own;

  memset (rows, 0, split.first_row * width * sizeof (double));
  memset (rows + end * width, 0, (split.n_rows - end) * width * sizeof (double));
  return plt_team_sum (split.team, rows, split.n_rows * width, PLT_FLOAT64, error);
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
          plt_nmf_set_value (&x, array->values, to++, plt_nmf_value (&x, from));
        }
      if (array->row_starts != NULL)
        array->row_starts[i + 1] = to;
    }
  array->n_columns = n_kept;
  if (labels != NULL)
    array->column_labels = plt_nmf_pick_labels ((const char *const *) labels, kept, n_kept);
}
