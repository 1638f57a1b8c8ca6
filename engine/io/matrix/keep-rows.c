#include "io/matrix/keep-rows.h"

#include "io/matrix/view.h"

void
plt_array_keep_rows (PltArray *array, const size_t *kept, size_t n_kept)
{
  const PltNmfMatrix from = plt_nmf_view (array);
  const size_t first_own = array->n_rows_before, size = plt_nmf_value_bytes (&from);
  g_auto (GStrv) labels = g_steal_pointer (&array->row_labels);
  g_autofree size_t *starts = g_new0 (size_t, array->n_rows + 1);

  array->n_rows_before = array->n_rows = array->n_rows_after = array->image_width = 0;
  array->row_labels = labels != NULL ? g_new0 (char *, n_kept + 1) : NULL;
  for (size_t i = 0; labels != NULL && i < n_kept; i++)
    array->row_labels[i] = g_strdup (labels[kept[i]]);
  for (const size_t *row = kept; row < kept + n_kept; row++)
    if (*row < first_own)
      array->n_rows_before++;
    else if (*row >= first_own + from.n_rows)
      array->n_rows_after++;
    else
      {
        const size_t start = plt_nmf_row_start (&from, *row - first_own);
        const size_t n = plt_nmf_row_start (&from, *row - first_own + 1) - start;
        const size_t to = starts[array->n_rows];

        starts[++array->n_rows] = to + n;
        if (n > 0)
          memmove ((char *) array->values + to * size, (char *) array->values + start * size,
                   n * size);
        if (n > 0 && array->columns != NULL)
          memmove (array->columns + to, array->columns + start, n * sizeof (uint32_t));
      }
  if (array->row_starts != NULL)
    memcpy (array->row_starts, starts, (array->n_rows + 1) * sizeof (size_t));
}
