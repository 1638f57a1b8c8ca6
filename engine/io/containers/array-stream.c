#include "io/containers/array-stream.h"

#include "io/bytes/reading.h"

#define PIECE_VALUES ((size_t) 1 << 18)
#define HDF5_PIECE_VALUES ((size_t) 1 << 20) /* Each reading opens the dataset anew. */
#define VALUES_PER_LOOK ((size_t) 1 << 26)   /* At the cancellable, while threads read. */

static PltNumbers *
numbers_new (size_t n_dimensions, size_t n_values, size_t n_lines)
{
  PltNumbers *numbers = g_new0 (PltNumbers, 1);

  numbers->n_dimensions = n_dimensions;
  numbers->n_values = n_values;
  numbers->n_lines = n_lines;
  numbers->line_length = n_lines > 0 ? n_values / n_lines : 0;
  numbers->piece_lines = MAX (PIECE_VALUES / MAX (numbers->line_length, 1), 1);
  return numbers;
}

PltNumbers *
plt_numbers_of_npy (PltStream *stream, GError **error)
{
  g_autoptr (PltStream) taken = stream;
  PltNpy *npy = stream != NULL ? plt_npy_open (stream, error) : NULL;

  if (npy == NULL)
    return NULL;

  const size_t n_axes = npy->n_dimensions;
  PltNumbers *numbers = numbers_new (
      n_axes, npy->n_values, n_axes > 0 ? npy->shape[npy->is_fortran_order ? n_axes - 1 : 0] : 1);
  numbers->is_by_columns = npy->is_fortran_order;
  numbers->fits_floats = npy->item_bytes <= (npy->kind == 'f' ? sizeof (float) : sizeof (int16_t));
  numbers->stream = g_steal_pointer (&taken);
  numbers->npy = npy;
  numbers->gives_indices = true;
  return numbers;
}

PltNumbers *
plt_numbers_of_hdf5 (PltHdf5 *file, const char *name, GError **error)
{
  if (!plt_hdf5_require_numbers (file, name, error))
    return NULL;

  const PltHdf5Item item = plt_hdf5_inspect (file, name, NULL);
  PltNumbers *numbers =
      numbers_new (item.n_dimensions, item.n_values, item.n_dimensions > 0 ? item.shape[0] : 1);
  if (item.n_dimensions > 0)
    numbers->piece_lines = plt_hdf5_slab_length (file, name, 0, HDF5_PIECE_VALUES);
  numbers->fits_floats = item.fits_floats;
  numbers->gives_indices = item.is_whole;
  numbers->file = file;
  numbers->name = g_strdup (name);
  return numbers;
}

void
plt_numbers_reshape (PltNumbers *numbers, size_t n_rows, size_t n_columns, bool is_by_columns)
{
  numbers->n_dimensions = 2;
  numbers->is_by_columns = is_by_columns;
  numbers->n_lines = is_by_columns ? n_columns : n_rows;
  numbers->line_length = is_by_columns ? n_rows : n_columns;
  numbers->piece_lines = MAX (PIECE_VALUES / numbers->line_length, 1);
}

void
plt_numbers_free (PltNumbers *numbers)
{
  g_clear_pointer (&numbers->stream, plt_stream_close);
  g_clear_pointer (&numbers->npy, plt_npy_free);
  g_free (numbers->name);
  g_free (numbers);
}

static bool
read_npy (PltNumbers *numbers, size_t first, size_t n_lines, PltNumberType type, void *values,
          int32_t n_threads, GError **error)
{
  const size_t line_bytes = numbers->line_length * numbers->npy->item_bytes;
  const size_t n_skipped = first - numbers->next_line;

  numbers->next_line = first + n_lines;

  /* A checksum is tested only by trying to read past the end. */
  return plt_stream_skip (numbers->stream, n_skipped * line_bytes, error)
         && plt_npy_read_as (numbers->npy, numbers->stream, type, values,
                             n_lines * numbers->line_length, n_threads, error)
         && (numbers->next_line < numbers->n_lines || plt_stream_skip (numbers->stream, 1, error));
}

bool
plt_numbers_read (PltNumbers *numbers, size_t first, size_t n_lines, double *values, GError **error)
{
  if (n_lines * numbers->line_length == 0)
    return true;
  return numbers->npy != NULL
             ? read_npy (numbers, first, n_lines, PLT_AS_DOUBLES, values, 1, error)
             : plt_hdf5_read_slab (numbers->file, numbers->name, 0, first, n_lines, values, error);
}

bool
plt_numbers_read_as (PltNumbers *numbers, size_t first, size_t n_lines, PltNumberType type,
                     void *values, const PltReading *reading, GError **error)
{
  const size_t line_bytes = numbers->line_length * plt_number_bytes (type);
  const size_t step = numbers->npy != NULL
                          ? MAX (VALUES_PER_LOOK / MAX (numbers->line_length, 1), 1)
                          : numbers->piece_lines;
  bool ok = true;

  for (size_t done = 0; ok && line_bytes > 0 && done < n_lines; done += step)
    {
      const size_t n = MIN (step, n_lines - done);
      void *piece = (char *) values + done * line_bytes;

      if (g_cancellable_set_error_if_cancelled (reading->cancellable, error))
        return false;
      ok = numbers->npy != NULL ? read_npy (numbers, first + done, n, type, piece,
                                            plt_reading_threads (reading, n * line_bytes), error)
                                : plt_hdf5_read_lines (numbers->file, numbers->name, first + done,
                                                       n, type, piece, error);
    }
  return ok;
}

double *
plt_numbers_new_piece (const PltNumbers *numbers, GError **error)
{
  const size_t n_values = MIN (numbers->piece_lines, numbers->n_lines) * numbers->line_length;

  return plt_input_realloc (NULL, MAX (n_values, 1), sizeof (double), error);
}

double *
plt_numbers_read_all (PltNumbers *numbers, GError **error)
{
  g_autofree double *values =
      plt_input_realloc (NULL, MAX (numbers->n_values, 1), sizeof (double), error);

  return values != NULL && plt_numbers_read (numbers, 0, numbers->n_lines, values, error)
             ? g_steal_pointer (&values)
             : NULL;
}
