/* Reads numbers and strings from an HDF5 file, for the formats that are built on it.
 *
 * @name is the path of a group or a dataset, such as "/posterior/mu". @attribute is one of its
 * attributes, or NULL for the thing itself. No error here names the file. Any thread. */
#pragma once

#include "io/containers/number-type.h"

#include <gio/gio.h>
#include <stdbool.h>

#define PLT_HDF5_MAGIC "\x89HDF\r\n\x1a\n"
#define PLT_HDF5_MAX_DIMENSIONS 32

typedef struct PltHdf5 PltHdf5;

typedef enum
{
  PLT_HDF5_ABSENT,
  PLT_HDF5_GROUP,
  PLT_HDF5_NUMBERS, /* Integers, floats, or an enumeration such as h5py's booleans. */
  PLT_HDF5_TEXTS,
  PLT_HDF5_OTHER,
} PltHdf5Type;

typedef struct
{
  PltHdf5Type type;
  size_t n_dimensions, shape[PLT_HDF5_MAX_DIMENSIONS]; /* A scalar has no dimensions. */
  size_t n_values;
  bool fits_floats; /* Every number of its type is exactly a float. */
  bool is_whole;    /* Its type is an integer. */
} PltHdf5Item;

/* Takes no lock on the file, so that a program that is writing it can go on. The file may be
 * compressed as a whole. Returns: (transfer full): the file, or NULL. */
PltHdf5 *plt_hdf5_open (const char *path, GCancellable *cancellable, GError **error);
void plt_hdf5_close (PltHdf5 *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltHdf5, plt_hdf5_close)

/* Whether a later release of the library wrote the file, or a part of it, in a format of its own.
 */
bool plt_hdf5_is_too_new (const char *path);

PltHdf5Item plt_hdf5_inspect (PltHdf5 *file, const char *name, const char *attribute);

/* Returns: (transfer full): the names in the group, which are none if it is absent. They come in
 * the order of their making if the file records that, and otherwise sorted. */
GStrv plt_hdf5_list (PltHdf5 *file, const char *name);

/* Returns: a number that tells the group or dataset from all others; 0 if it is absent. */
size_t plt_hdf5_address (PltHdf5 *file, const char *name);

/* Fills in the address of the dimension scale on each axis of a dataset, and 0 where it has none.
 */
void plt_hdf5_find_scales (PltHdf5 *file, const char *name,
                           size_t addresses[PLT_HDF5_MAX_DIMENSIONS]);

/* Returns: (transfer full): the path of each member of @group that the dataset of references
 * points to; or NULL, if it is anything else. */
GStrv plt_hdf5_follow_references (PltHdf5 *file, const char *name, const char *group);

bool plt_hdf5_require_numbers (PltHdf5 *file, const char *name, GError **error);

/* Returns: (transfer full): all the values, the last index fastest; or NULL. @n_values may be
 * NULL. */
double *plt_hdf5_read_numbers (PltHdf5 *file, const char *name, const char *attribute,
                               size_t *n_values, GError **error);

/* Returns: how many places along @axis to read at once for about @n_values, so that the dataset's
 * chunks are not decompressed twice if that can be helped. */
size_t plt_hdf5_slab_length (PltHdf5 *file, const char *name, size_t axis, size_t n_values);

/* Fills @values with the part of a dataset of numbers that is @length long on @axis from @first on.
 */
bool plt_hdf5_read_slab (PltHdf5 *file, const char *name, size_t axis, size_t first, size_t length,
                         double *values, GError **error);

/* Fills @values with @length places of the first axis from @first on, as @type. Only a dataset that
 * is_whole can give indices. */
bool plt_hdf5_read_lines (PltHdf5 *file, const char *name, size_t first, size_t length,
                          PltNumberType type, void *values, GError **error);

/* Returns: (transfer full): all the strings, as valid UTF-8; or NULL. */
GStrv plt_hdf5_read_texts (PltHdf5 *file, const char *name, const char *attribute, GError **error);

/* Returns: (transfer full): the first string, or NULL if none can be read. */
char *plt_hdf5_find_text (PltHdf5 *file, const char *name, const char *attribute);
