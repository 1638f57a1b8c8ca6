#include "io/file.h"

#include "io/bounds.h"
#include "io/input.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define BLOCK_BYTES ((size_t) 1 << 17) /* Small enough to stay in the cache until it is copied. */

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

int
plt_file_open (const char *path, size_t *n_bytes, GError **error)
{
  const int fd = g_open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
  struct stat status;

  if (fd < 0 || fstat (fd, &status) != 0)
    plt_refuse_input (error, _ ("cannot be read: %s. Check its name and its permissions."),
                      g_strerror (errno));
  else if (S_ISDIR (status.st_mode))
    plt_refuse_input (error, _ ("this is a folder. Choose a file inside it."));
  else if (!S_ISREG (status.st_mode))
    plt_refuse_input (error, _ ("this is a pipe or a device. Save the data in a file."));
  else
    {
      *n_bytes = status.st_size;
      return fd;
    }
  if (fd >= 0)
    close (fd);
  return -1;
}

static GBytes *
refuse_damaged (GError **error)
{
  plt_refuse_input (error, _ ("the file is damaged or cut short. Copy or download it again."));
  return NULL;
}

static GBytes *
refuse_swelling (GError **error)
{
  plt_refuse_input (error,
                    _ ("the file unpacks to over %d times its size. If that is as it should "
                       "be, unpack it first."),
                    PLT_MAX_UNPACKING_RATIO);
  return NULL;
}

static GBytes *
read_archive (Archive *archive, size_t n_stored, size_t max_bytes, GCancellable *cancellable,
              GError **error)
{
  g_autofree char *bytes = NULL;
  size_t length = 0, capacity = 0;

  while (!g_cancellable_set_error_if_cancelled (cancellable, error))
    {
      if (length + BLOCK_BYTES > capacity)
        {
          capacity = MAX (MIN (n_stored, max_bytes), capacity + capacity / 2) + BLOCK_BYTES;

          char *larger = plt_input_realloc (bytes, capacity, 1, error);
          if (larger == NULL)
            return NULL;
          bytes = larger;
        }

      const la_ssize_t n_read =
          archive_read_data (archive, bytes + length, MIN (BLOCK_BYTES, max_bytes - length));
      if (n_read < 0)
        return refuse_damaged (error);
      if (n_read == 0)
        return g_bytes_new_take (g_steal_pointer (&bytes), length);
      length += n_read;
      if (length > PLT_ALWAYS_UNPACKED_BYTES && length / PLT_MAX_UNPACKING_RATIO > n_stored)
        return refuse_swelling (error);
    }
  return NULL;
}

/* The file is copied rather than mapped, since a sampler that starts again truncates its output,
 * which would crash the reader of a mapping. */
static GBytes *
read_descriptor (int fd, size_t n_stored, size_t max_bytes, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (Archive) archive = archive_read_new ();
  struct archive_entry *entry = NULL;

  /* Named one by one, since some of the others would start outside programs. */
  archive_read_support_filter_bzip2 (archive);
  archive_read_support_filter_gzip (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_zstd (archive);
  archive_read_support_format_raw (archive);
  archive_read_support_format_empty (archive);
  if (archive_read_open_fd (archive, fd, BLOCK_BYTES) != ARCHIVE_OK)
    return refuse_damaged (error);

  const int status = archive_read_next_header (archive, &entry);
  if (status == ARCHIVE_EOF)
    return g_bytes_new (NULL, 0);
  if (status != ARCHIVE_OK)
    return refuse_damaged (error);
  return read_archive (archive, n_stored, max_bytes, cancellable, error);
}

GBytes *
plt_file_load_part (const char *path, size_t offset, size_t max_bytes, GCancellable *cancellable,
                    GError **error)
{
  size_t n_bytes = 0;
  const int fd = plt_file_open (path, &n_bytes, error);

  if (fd < 0)
    return NULL;
  lseek (fd, offset, SEEK_SET);

  GBytes *bytes =
      read_descriptor (fd, n_bytes - MIN (offset, n_bytes), max_bytes, cancellable, error);
  close (fd);
  return bytes;
}

GBytes *
plt_file_load (const char *path, GCancellable *cancellable, GError **error)
{
  return plt_file_load_part (path, 0, SIZE_MAX, cancellable, error);
}
