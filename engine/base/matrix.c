#include "base/matrix.h"

#include "error.h"

#include <glib/gi18n.h>

PltMatrix *
plt_matrix_new (size_t n_columns, const char *const *column_names, const char *label_heading)
{
  PltMatrix *matrix = g_new0 (PltMatrix, 1);

  matrix->n_columns = n_columns;
  if (column_names != NULL)
    {
      matrix->column_names = g_new0 (char *, n_columns + 1);
      for (size_t i = 0; i < n_columns; i++)
        matrix->column_names[i] = g_strdup (column_names[i]);
    }
  if (label_heading != NULL)
    {
      matrix->label_heading = g_strdup (label_heading);
      matrix->row_labels = g_ptr_array_new_with_free_func (g_free);
    }
  return matrix;
}

PltMatrix *
plt_matrix_new_like (const PltMatrix *model)
{
  return plt_matrix_new (model->n_columns, (const char *const *) model->column_names,
                         model->label_heading);
}

PltMatrix *
plt_matrix_copy (const PltMatrix *matrix)
{
  PltMatrix *copy = plt_matrix_new_like (matrix);

  plt_matrix_append (copy, matrix);
  return copy;
}

PltMatrix *
plt_matrix_share (const PltMatrix *matrix)
{
  PltMatrix *shared = (PltMatrix *) matrix;

  g_atomic_int_inc (&shared->n_sharers);
  return shared;
}

bool
plt_matrix_is_shared (const PltMatrix *matrix)
{
  return g_atomic_int_get (&matrix->n_sharers) > 0;
}

void
plt_matrix_free (PltMatrix *matrix)
{
  if (matrix == NULL || g_atomic_int_add (&matrix->n_sharers, -1) > 0)
    return;
  g_free (matrix->values);
  g_strfreev (matrix->column_names);
  g_free (matrix->label_heading);
  g_clear_pointer (&matrix->row_labels, g_ptr_array_unref);
  g_free (matrix);
}

bool
plt_matrix_reserve (PltMatrix *matrix, size_t n_rows, GError **error)
{
  const size_t row_bytes = MAX (matrix->n_columns, 1) * sizeof (double);

  if (n_rows <= matrix->row_capacity)
    return true;

  double *values = g_try_realloc_n (matrix->values, n_rows, row_bytes);
  if (values == NULL)
    {
      g_set_error (
          error, PLT_ERROR, PLT_ERROR_MEMORY,
          _ ("A table of %zu by %zu numbers needs %.1f GB of memory, more than the machine "
             "can give. Use less data."),
          n_rows, matrix->n_columns, (double) n_rows * (double) row_bytes / 1e9);
      return false;
    }
  matrix->values = values;
  matrix->row_capacity = n_rows;
  return true;
}

/* Returns: the first of @n_rows new rows. */
static double *
grow (PltMatrix *matrix, size_t n_rows)
{
  const size_t first = matrix->n_rows;

  matrix->n_rows += n_rows;
  if (matrix->n_rows > matrix->row_capacity)
    {
      matrix->row_capacity = MAX (matrix->n_rows, 2 * matrix->row_capacity);
      matrix->values = g_realloc_n (matrix->values, matrix->row_capacity,
                                    MAX (matrix->n_columns, 1) * sizeof (double));
    }
  return matrix->values + first * matrix->n_columns;
}

double *
plt_matrix_add_row (PltMatrix *matrix, const char *label)
{
  g_assert ((label != NULL) == (matrix->row_labels != NULL));

  if (label != NULL)
    g_ptr_array_add (matrix->row_labels, g_strdup (label));
  return grow (matrix, 1);
}

void
plt_matrix_append (PltMatrix *matrix, const PltMatrix *rows)
{
  g_assert (rows->n_columns == matrix->n_columns);

  if (rows->n_rows == 0)
    return;
  for (size_t i = 0; i < rows->n_rows && matrix->row_labels != NULL; i++)
    g_ptr_array_add (matrix->row_labels, g_strdup (plt_matrix_label (rows, i)));
  memcpy (grow (matrix, rows->n_rows), rows->values,
          rows->n_rows * rows->n_columns * sizeof (double));
}

ptrdiff_t
plt_matrix_find_column (const PltMatrix *matrix, const char *name)
{
  for (size_t i = 0; i < matrix->n_columns && matrix->column_names != NULL; i++)
    if (g_str_equal (matrix->column_names[i], name))
      return (ptrdiff_t) i;
  return -1;
}
