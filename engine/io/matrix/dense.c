/* From a file's array of two dimensions to the rows that were asked for. */
#include "device/memory.h"
#include "io/bytes/reading.h"
#include "io/matrix/reader.h"
#include "io/matrix/sparse.h"

#include <glib/gi18n.h>

static inline void
put (PltArray *array, size_t index, double value)
{
  if (array->is_single)
    array->singles[index] = (float) value;
  else
    array->values[index] = value;
}

static void
put_rows (PltArray *array, size_t first, size_t n_rows, const double *piece)
{
  const size_t start = (first - array->n_rows_before) * array->n_columns;

  for (size_t i = 0; i < n_rows * array->n_columns; i++)
    put (array, start + i, piece[i]);
}

static void
put_columns (PltArray *array, size_t first, size_t n_columns, const double *piece)
{
  const size_t height = plt_array_n_all_rows (array);

  for (size_t i = 0; i < array->n_rows; i++)
    for (size_t j = 0; j < n_columns; j++)
      put (array, i * array->n_columns + first + j, piece[j * height + array->n_rows_before + i]);
}

static bool
fill (PltArray *array, PltNumbers *numbers, GError **error)
{
  const size_t start = numbers->is_by_columns ? 0 : array->n_rows_before;
  const size_t end = start + (numbers->is_by_columns ? array->n_columns : array->n_rows);
  g_autofree double *piece = plt_numbers_new_piece (numbers, error);

  for (size_t first = start; piece != NULL && first < end; first += numbers->piece_lines)
    {
      const size_t n_lines = MIN (numbers->piece_lines, end - first);

      if (!plt_numbers_read (numbers, first, n_lines, piece, error))
        return false;
      (numbers->is_by_columns ? put_columns : put_rows) (array, first, n_lines, piece);
    }
  return piece != NULL;
}

PltArray *
plt_dense_read (const PltArrayLoad *load, PltNumbers *numbers, GError **error)
{
  const size_t n_rows = numbers->is_by_columns ? numbers->line_length : numbers->n_lines;
  const size_t n_columns = numbers->is_by_columns ? numbers->n_lines : numbers->line_length;

  if (numbers->n_dimensions != 2)
    {
      plt_refuse_input (error,
                        _ ("a matrix has two dimensions, but this array has %zu. Reshape it and "
                           "save it again."),
                        numbers->n_dimensions);
      return NULL;
    }
  if (!plt_check_shape ((double) n_rows, (double) n_columns, error))
    return NULL;

  const PltShare rows = plt_array_own_rows (load, n_rows);
  g_autoptr (PltArray) array = g_new (PltArray, 1);
  *array = (PltArray){ .n_rows = rows.end - rows.first,
                       .n_columns = n_columns,
                       .is_single = load->wish.takes_singles && numbers->fits_floats,
                       .n_rows_before = rows.first,
                       .n_rows_after = n_rows - rows.end };

  const size_t n_values = array->n_rows * n_columns;
  const size_t value_bytes = array->is_single ? sizeof (float) : sizeof (double);
  if (!plt_memory_require_for_input (load->reading->params,
                                     (double) n_values * (double) value_bytes, error))
    return NULL;
  array->values = plt_input_realloc (NULL, n_values, value_bytes, error);
  return array->values != NULL && fill (array, numbers, error) ? g_steal_pointer (&array) : NULL;
}
