#include "io/matrix/view.h"

#include "cpu/nmf/transpose.h"

bool
plt_array_transpose (const PltDevice *cpu, PltArray *array, GError **error)
{
  const PltNmfMatrix x = plt_nmf_view (array);
  const size_t n_values = MAX (plt_nmf_n_values (&x), 1);
  double *values = plt_input_realloc (NULL, n_values, plt_nmf_value_bytes (&x), error);

  if (values == NULL)
    return false;

  g_autoptr (PltArray) old = g_memdup2 (array, sizeof *array);
  *array = (PltArray){ .n_rows = x.n_columns,
                       .n_columns = x.n_rows,
                       .values = values,
                       .row_labels = g_steal_pointer (&old->column_labels),
                       .column_labels = g_steal_pointer (&old->row_labels),
                       .is_single = x.is_single };
  if (x.row_starts != NULL)
    {
      array->row_starts = g_new (size_t, array->n_rows + 1);
      array->columns = g_new (uint32_t, n_values);
    }
  plt_nmf_transpose_on_threads (cpu, &x, values, array->row_starts, array->columns);
  return true;
}
