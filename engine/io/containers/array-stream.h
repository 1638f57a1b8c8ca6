/* An array of numbers in an .npy, .npz or HDF5 file, read a piece at a time and from front to back,
 * so that only what is kept takes memory. No error here names the file. */
#pragma once

#include "io/bytes/reading.h"
#include "io/containers/hdf5.h"
#include "io/containers/npy.h"

/* A line is all that has one index on the file's slowest axis: a value of a vector, or a row of a
 * matrix unless it lies by columns. */
typedef struct
{
  size_t n_dimensions, n_values;
  size_t n_lines, line_length;
  size_t piece_lines; /* How many are best read at once; at least 1. */
  bool is_by_columns;
  bool fits_floats;   /* Every value is exactly a float. */
  bool gives_indices; /* It can be read as PLT_AS_INDICES. */

  PltStream *stream;
  PltNpy *npy;
  size_t next_line;
  PltHdf5 *file; /* Borrowed. */
  char *name;
} PltNumbers;

/* Each returns: (transfer full): the array, or NULL. @stream is taken, and may be NULL. */
PltNumbers *plt_numbers_of_npy (PltStream *stream, GError **error);
PltNumbers *plt_numbers_of_hdf5 (PltHdf5 *file, const char *name, GError **error);

/* Takes the values of an .npy file, none of which has been read, for a matrix of this shape. */
void plt_numbers_reshape (PltNumbers *numbers, size_t n_rows, size_t n_columns, bool is_by_columns);

void plt_numbers_free (PltNumbers *numbers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltNumbers, plt_numbers_free)

/* @first is not before the end of the last reading. */
bool plt_numbers_read (PltNumbers *numbers, size_t first, size_t n_lines, double *values,
                       GError **error);

/* As plt_numbers_read(), for any number of lines, into @values of any @type, and on the threads of
 * @reading where the file allows. */
bool plt_numbers_read_as (PltNumbers *numbers, size_t first, size_t n_lines, PltNumberType type,
                          void *values, const PltReading *reading, GError **error);

/* Returns: (transfer full): room for one piece, or NULL. */
double *plt_numbers_new_piece (const PltNumbers *numbers, GError **error);

/* Returns: (transfer full): all the values in the file's order, or NULL. */
double *plt_numbers_read_all (PltNumbers *numbers, GError **error);
