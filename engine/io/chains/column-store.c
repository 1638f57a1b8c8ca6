#include "io/chains/column-store.h"

#include "error.h"
#include "io/bytes/reading.h"
#include "io/bytes/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <math.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* A contiguous part of a column. */
typedef struct
{
  size_t first, length;
  double *values; /* NULL if they are in the file, */
  size_t offset;  /* at this byte. */
} Extent;

struct PltStoredColumn
{
  const PltColumnStore *store;
  GArray *extents; /* In order. */
};

struct PltColumnStore
{
  GPtrArray *columns, *blocks;
  double max_bytes_in_memory;
  size_t n_bytes_in_memory, n_bytes_on_disk;
  int fd; /* -1 until it is needed. */
};

static void
free_column (void *column)
{
  g_array_unref (((PltStoredColumn *) column)->extents);
  g_free (column);
}

PltColumnStore *
plt_column_store_new (double max_bytes_in_memory)
{
  PltColumnStore *store = g_new (PltColumnStore, 1);

  *store = (PltColumnStore){ .columns = g_ptr_array_new_with_free_func (free_column),
                             .blocks = g_ptr_array_new_with_free_func (g_free),
                             .max_bytes_in_memory = max_bytes_in_memory,
                             .fd = -1 };
  return store;
}

void
plt_column_store_free (PltColumnStore *store)
{
  g_ptr_array_unref (store->columns);
  g_ptr_array_unref (store->blocks);
  if (store->fd >= 0)
    close (store->fd);
  g_free (store);
}

size_t
plt_column_store_bytes_in_memory (const PltColumnStore *store)
{
  return store->n_bytes_in_memory;
}

size_t
plt_column_store_bytes_on_disk (const PltColumnStore *store)
{
  return store->n_bytes_on_disk;
}

bool
plt_column_store_require_room (const PltColumnStore *store, double n_bytes, GError **error)
{
  const double n_beyond = n_bytes + (double) store->n_bytes_in_memory - store->max_bytes_in_memory;
  struct statvfs disk;

  if (n_beyond <= 0 || statvfs (plt_scratch_folder (), &disk) != 0
      || n_beyond <= (double) disk.f_bavail * (double) disk.f_frsize)
    return true;

  g_autofree char *folder = g_filename_display_name (plt_scratch_folder ());
  g_set_error (error, PLT_ERROR, PLT_ERROR_MEMORY,
               _ ("too large for the memory, and %s lacks the %.0f GB for a scratch file. Set "
                  "TMPDIR to a folder with room for it."),
               folder, ceil (n_beyond / 1e9));
  return false;
}

PltStoredColumn *
plt_column_store_add (PltColumnStore *store)
{
  PltStoredColumn *column = g_new (PltStoredColumn, 1);

  *column = (PltStoredColumn){ store, g_array_new (false, false, sizeof (Extent)) };
  g_ptr_array_add (store->columns, column);
  return column;
}

static bool
blame_disk (int code, GError **error)
{
  g_autofree char *folder = g_filename_display_name (plt_scratch_folder ());

  g_set_error (error, PLT_ERROR, PLT_ERROR_MEMORY,
               _ ("The data does not fit the memory, and its scratch file in %s failed: %s. Set "
                  "TMPDIR to a folder with room for it."),
               folder, g_strerror (code));
  return false;
}

static bool
ensure_file (PltColumnStore *store, GError **error)
{
  if (store->fd >= 0)
    return true;

  store->fd = plt_scratch_open ();
  return store->fd >= 0 || blame_disk (errno, error);
}

typedef enum
{
  READ,
  WRITE
} Direction;

static bool
move_bytes (const PltColumnStore *store, Direction direction, size_t offset, char *bytes,
            size_t n_bytes, GError **error)
{
  for (size_t done = 0; done < n_bytes;)
    {
      const off_t at = (off_t) (offset + done);
      const ssize_t n_moved = direction == READ
                                  ? pread (store->fd, bytes + done, n_bytes - done, at)
                                  : pwrite (store->fd, bytes + done, n_bytes - done, at);

      if (n_moved == 0 || (n_moved < 0 && errno != EINTR))
        return blame_disk (n_moved == 0 ? EIO : errno, error);
      done += MAX (n_moved, 0);
    }
  return true;
}

/* Returns: the index of the first extent that ends after @place. */
static size_t
find_extent (const PltStoredColumn *column, size_t place)
{
  size_t low = 0, high = column->extents->len;

  while (low < high)
    {
      const size_t middle = low + (high - low) / 2;
      const Extent *extent = &g_array_index (column->extents, Extent, middle);

      if (extent->first + extent->length <= place)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static bool
fits_memory (const PltColumnStore *store, size_t n_bytes)
{
  return (double) (store->n_bytes_in_memory + n_bytes) <= store->max_bytes_in_memory;
}

bool
plt_column_store_take (PltColumnStore *store, PltStoredColumn *const *columns, size_t n_columns,
                       size_t first, size_t length, double *block, GError **error)
{
  g_autofree double *owned = block;
  const size_t n_bytes = n_columns * length * sizeof (double), offset = store->n_bytes_on_disk;
  const bool fits = fits_memory (store, n_bytes);

  if (block == NULL || n_bytes == 0)
    return block != NULL;
  if (fits)
    g_ptr_array_add (store->blocks, g_steal_pointer (&owned));
  else if (!ensure_file (store, error)
           || !move_bytes (store, WRITE, offset, (char *) block, n_bytes, error))
    return false;
  *(fits ? &store->n_bytes_in_memory : &store->n_bytes_on_disk) += n_bytes;

  for (size_t i = 0; i < n_columns; i++)
    {
      const Extent extent = { first, length, fits ? block + i * length : NULL,
                              offset + i * length * sizeof (double) };

      g_array_insert_val (columns[i]->extents, find_extent (columns[i], first), extent);
    }
  return true;
}

double *
plt_column_store_reserve (PltColumnStore *store, PltStoredColumn *const *columns, size_t n_columns,
                          size_t length)
{
  const size_t n_values = n_columns * length;
  double *block = n_values > 0 && fits_memory (store, n_values * sizeof (double))
                      ? plt_input_realloc (NULL, n_values, sizeof (double), NULL)
                      : NULL;

  plt_column_store_take (store, columns, n_columns, 0, length, block, NULL);
  return block;
}

/* Returns: as much of the places from @first up to @end as lies side by side. */
static Extent
next_part (const PltStoredColumn *column, size_t first, size_t end)
{
  const size_t index = find_extent (column, first);

  g_assert (index < column->extents->len);

  const Extent *extent = &g_array_index (column->extents, Extent, index);
  const size_t skipped = first - extent->first;
  return (Extent){ first, MIN (extent->length - skipped, end - first),
                   extent->values != NULL ? extent->values + skipped : NULL,
                   extent->offset + skipped * sizeof (double) };
}

static bool
move_values (const PltStoredColumn *column, Direction direction, size_t first, size_t end,
             double *values, GError **error)
{
  for (Extent part; first < end; first += part.length, values += part.length)
    {
      part = next_part (column, first, end);

      const size_t n_bytes = part.length * sizeof (double);
      if (part.values != NULL)
        memcpy (direction == READ ? values : part.values, direction == READ ? part.values : values,
                n_bytes);
      else if (!move_bytes (column->store, direction, part.offset, (char *) values, n_bytes, error))
        return false;
    }
  return true;
}

bool
plt_stored_column_read (const PltStoredColumn *column, size_t first, size_t length, double *values,
                        GError **error)
{
  return move_values (column, READ, first, first + length, values, error);
}

bool
plt_stored_column_overwrite (PltStoredColumn *column, size_t first, size_t length,
                             const double *values, GError **error)
{
  return move_values (column, WRITE, first, first + length, (double *) values, error);
}

double *
plt_stored_column_copy (const PltStoredColumn *column, size_t first, size_t length, GError **error)
{
  g_autofree double *values = plt_input_realloc (NULL, MAX (length, 1), sizeof (double), error);

  return values != NULL && plt_stored_column_read (column, first, length, values, error)
             ? g_steal_pointer (&values)
             : NULL;
}

const double *
plt_stored_column_peek (const PltStoredColumn *column, size_t first, size_t length)
{
  const Extent part = next_part (column, first, first + length);

  return part.length == length ? part.values : NULL;
}

void
plt_stored_column_prefetch (const PltStoredColumn *column, size_t first, size_t length)
{
  const size_t end = first + length;

  for (Extent part; column->store->fd >= 0 && first < end; first += part.length)
    {
      part = next_part (column, first, end);
      if (part.values == NULL)
        posix_fadvise (column->store->fd, (off_t) part.offset,
                       (off_t) (part.length * sizeof (double)), POSIX_FADV_WILLNEED);
    }
}
