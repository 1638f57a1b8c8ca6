/* NumPy's .npy files: any shape, either order, either byte order, versions 1 to 3. */
#pragma once

#include "io/bytes/file.h"
#include "io/containers/number-type.h"

#define PLT_NPY_MAGIC "\x93NUMPY"
#define PLT_NPY_MAX_DIMENSIONS 8

typedef struct
{
  size_t n_dimensions, shape[PLT_NPY_MAX_DIMENSIONS];
  size_t n_values; /* May be 0. */
  char kind; /* NumPy's letter: 'f' float, 'i' signed, 'u' unsigned, 'b' bool, 'S', 'U' text. */
  size_t item_bytes;
  bool is_big_endian, is_fortran_order;
  GBytes *data; /* NULL if it is read from a stream. */
} PltNpy;

/* Each returns: (transfer full): the array, or NULL. No error here names the file. Any thread. */
PltNpy *plt_npy_load (const char *path, GCancellable *cancellable, GError **error);
PltNpy *plt_npy_parse (GBytes *contents, GError **error);

void plt_npy_free (PltNpy *npy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltNpy, plt_npy_free)

/* Returns: (transfer full): the values in C order, the last index fastest; or NULL. */
double *plt_npy_numbers (const PltNpy *npy, GError **error);

/* For an array that may not fit the memory. Reads only the header of an array of numbers.
 * Returns: (transfer full): the array, or NULL. */
PltNpy *plt_npy_open (PltStream *stream, GError **error);

/* Fills @values with the next @n_values, in the order of the file. */
bool plt_npy_read (const PltNpy *npy, PltStream *stream, double *values, size_t n_values,
                   GError **error);

/* As plt_npy_read(), into @values of any @type. A file that is not packed is read on @n_threads. */
bool plt_npy_read_as (const PltNpy *npy, PltStream *stream, PltNumberType type, void *values,
                      size_t n_values, int32_t n_threads, GError **error);

/* Whether the array is the one string @text, which is ASCII. */
bool plt_npy_is_text (const PltNpy *npy, const char *text);
