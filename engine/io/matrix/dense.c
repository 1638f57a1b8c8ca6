/* From a file's array of two dimensions to the rows that were asked for. */
#include "base/format.h"
#include "device/memory.h"
#include "io/bytes/reading.h"
#include "io/matrix/reader.h"
#include "io/matrix/sparse.h"

#include <glib/gi18n.h>

/* Of a file that lies by columns: enough at once to write whole cache lines of each row. */
#define MIN_PIECE_COLUMNS 32

static void
put_columns (PltArray *array, size_t first, size_t n_columns, const double *piece,
             int32_t n_threads)
{
  const size_t height = plt_array_n_all_rows (array);

#pragma omp parallel for num_threads(n_threads)
  for (size_t i = 0; i < array->n_rows; i++)
    for (size_t j = 0; j < n_columns; j++)
      {
        const double value = piece[j * height + array->n_rows_before + i];

        if (array->is_single)
          array->singles[i * array->n_columns + first + j] = (float) value;
        else
          array->values[i * array->n_columns + first + j] = value;
      }
}

static bool
fill_by_columns (PltArray *array, PltNumbers *numbers, const PltReading *reading, GError **error)
{
  /* But a piece is only a small part of a narrow matrix. */
  const size_t wanted = MAX (numbers->piece_lines, MIN (MIN_PIECE_COLUMNS, array->n_columns / 16));
  const size_t step = MIN (wanted, array->n_columns), piece_values = step * numbers->line_length;
  const int32_t n_threads = plt_reading_threads (reading, piece_values * sizeof (double));
  g_autofree double *piece = plt_input_realloc (NULL, piece_values, sizeof (double), error);

  for (size_t first = 0; piece != NULL && first < array->n_columns; first += step)
    {
      const size_t n = MIN (step, array->n_columns - first);

      if (!plt_numbers_read_as (numbers, first, n, PLT_AS_DOUBLES, piece, reading, error))
        return false;
      put_columns (array, first, n, piece, n_threads);
    }
  return piece != NULL;
}

static bool
fill (PltArray *array, PltNumbers *numbers, const PltReading *reading, GError **error)
{
  if (numbers->is_by_columns)
    return fill_by_columns (array, numbers, reading, error);
  return plt_numbers_read_as (numbers, array->n_rows_before, array->n_rows,
                              array->is_single ? PLT_AS_FLOATS : PLT_AS_DOUBLES, array->values,
                              reading, error);
}

PltArray *
plt_dense_read (const PltArrayLoad *load, PltNumbers *numbers, GError **error)
{
  const size_t n_rows = numbers->is_by_columns ? numbers->line_length : numbers->n_lines;
  const size_t n_columns = numbers->is_by_columns ? numbers->n_lines : numbers->line_length;

  if (numbers->n_dimensions != 2)
    {
      plt_refuse_input (error,
                        _ ("a matrix has two dimensions, but this array has %s. Reshape it and "
                           "save it again."),
                        plt_format_count (numbers->n_dimensions).text);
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
  return array->values != NULL && fill (array, numbers, load->reading, error)
             ? g_steal_pointer (&array)
             : NULL;
}
