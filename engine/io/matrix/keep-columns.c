#include "io/matrix/keep-columns.h"

#define DROPPED SIZE_MAX

void
plt_array_keep_columns (PltArray *array, const size_t *kept, size_t n_kept)
{
  const bool is_sparse = array->row_starts != NULL;
  g_autofree size_t *new_columns = g_new (size_t, array->n_columns);
  g_auto (GStrv) labels = g_steal_pointer (&array->column_labels);
  size_t from = 0, to = 0;

  for (size_t j = 0, next = 0; j < array->n_columns; j++)
    new_columns[j] = next < n_kept && kept[next] == j ? next++ : DROPPED;

  for (size_t i = 0; i < array->n_rows; i++)
    {
      const size_t first = from,
                   end = is_sparse ? array->row_starts[i + 1] : from + array->n_columns;

      for (; from < end; from++)
        {
          const size_t column = new_columns[is_sparse ? array->columns[from] : from - first];

          if (column == DROPPED)
            continue;
          if (is_sparse)
            array->columns[to] = (uint32_t) column;
          if (array->is_single)
            array->singles[to++] = array->singles[from];
          else
            array->values[to++] = array->values[from];
        }
      if (is_sparse)
        array->row_starts[i + 1] = to;
    }
  array->n_columns = n_kept;
  array->column_labels = labels != NULL ? g_new0 (char *, n_kept + 1) : NULL;
  for (size_t j = 0; labels != NULL && j < n_kept; j++)
    array->column_labels[j] = g_strdup (labels[kept[j]]);
}
