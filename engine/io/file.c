#include "io/file.h"

#include "io/bounds.h"
#include "io/input.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define BLOCK_BYTES ((size_t) 1 << 17) /* Small enough to stay in the cache until it is copied. */

/* The file is copied rather than mapped, since a sampler that starts again truncates its output,
 * which would crash the reader of a mapping. */
struct PltStream
{
  int fd;
  struct archive *archive;
  GCancellable *cancellable; /* Borrowed. */
  size_t n_stored, n_read;
  bool has_ended;
};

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

static void
refuse_damaged (GError **error)
{
  plt_refuse_input (error, _ ("the file is damaged or cut short. Copy or download it again."));
}

static int
open_archive (struct archive *archive, int fd)
{
  struct archive_entry *entry = NULL;

  /* Named one by one, since some of the others would start outside programs. */
  archive_read_support_filter_bzip2 (archive);
  archive_read_support_filter_gzip (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_zstd (archive);
  archive_read_support_format_raw (archive);
  archive_read_support_format_empty (archive);
  if (archive_read_open_fd (archive, fd, BLOCK_BYTES) != ARCHIVE_OK)
    return ARCHIVE_FATAL;
  return archive_read_next_header (archive, &entry);
}

PltStream *
plt_stream_open (const char *path, size_t offset, GCancellable *cancellable, GError **error)
{
  size_t n_bytes = 0;
  const int fd = plt_file_open (path, &n_bytes, error);

  if (fd < 0)
    return NULL;
  lseek (fd, offset, SEEK_SET);

  g_autoptr (PltStream) stream = g_new (PltStream, 1);
  *stream = (PltStream){ .fd = fd,
                         .archive = archive_read_new (),
                         .cancellable = cancellable,
                         .n_stored = n_bytes - MIN (offset, n_bytes) };

  const int status = open_archive (stream->archive, fd);
  stream->has_ended = status == ARCHIVE_EOF;
  if (status == ARCHIVE_OK || stream->has_ended)
    return g_steal_pointer (&stream);
  refuse_damaged (error);
  return NULL;
}

void
plt_stream_close (PltStream *stream)
{
  archive_read_free (stream->archive);
  close (stream->fd);
  g_free (stream);
}

static bool
check_swelling (const PltStream *stream, GError **error)
{
  return stream->n_read <= PLT_ALWAYS_UNPACKED_BYTES
         || stream->n_read / PLT_MAX_UNPACKING_RATIO <= stream->n_stored
         || plt_refuse_input (error,
                              _ ("the file unpacks to over %d times its size. If that is as it "
                                 "should be, unpack it first."),
                              PLT_MAX_UNPACKING_RATIO);
}

ptrdiff_t
plt_stream_read (PltStream *stream, void *bytes, size_t n_bytes, GError **error)
{
  size_t length = 0;

  while (length < n_bytes && !stream->has_ended)
    {
      const la_ssize_t n_read = archive_read_data (stream->archive, (char *) bytes + length,
                                                   MIN (BLOCK_BYTES, n_bytes - length));
      if (n_read < 0)
        {
          refuse_damaged (error);
          return -1;
        }
      stream->has_ended = n_read == 0;
      stream->n_read += n_read;
      length += n_read;
      if (g_cancellable_set_error_if_cancelled (stream->cancellable, error)
          || !check_swelling (stream, error))
        return -1;
    }
  return (ptrdiff_t) length;
}

bool
plt_stream_is_swelling (const PltStream *stream)
{
  return (int64_t) (stream->n_read / PLT_MAX_UNPACKING_RATIO)
         > archive_filter_bytes (stream->archive, -1);
}

size_t
plt_stream_count_rest (const PltStream *stream)
{
  if (archive_filter_code (stream->archive, 0) != ARCHIVE_FILTER_NONE)
    return SIZE_MAX;
  return stream->n_stored - MIN (stream->n_read, stream->n_stored);
}

GBytes *
plt_file_load_part (const char *path, size_t offset, size_t max_bytes, GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (PltStream) stream = plt_stream_open (path, offset, cancellable, error);
  g_autofree char *bytes = NULL;
  size_t length = 0, capacity = 0;

  if (stream == NULL)
    return NULL;
  while (length == capacity)
    {
      capacity = MAX (MIN (stream->n_stored, max_bytes), capacity + capacity / 2) + BLOCK_BYTES;

      char *larger = plt_input_realloc (bytes, capacity, 1, error);
      if (larger == NULL)
        return NULL;
      bytes = larger;

      const ptrdiff_t n_read =
          plt_stream_read (stream, bytes + length, MIN (capacity, max_bytes) - length, error);
      if (n_read < 0)
        return NULL;
      length += n_read;
    }
  return g_bytes_new_take (g_steal_pointer (&bytes), length);
}

GBytes *
plt_file_load (const char *path, GCancellable *cancellable, GError **error)
{
  return plt_file_load_part (path, 0, SIZE_MAX, cancellable, error);
}
