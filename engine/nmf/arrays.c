#include "nmf/arrays.h"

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
