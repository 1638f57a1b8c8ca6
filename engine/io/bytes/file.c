#include "io/bytes/file.h"

#include "io/bytes/bounds.h"
#include "io/bytes/pipes.h"
#include "io/bytes/reading.h"

#include <archive.h>
#include <archive_entry.h>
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
  size_t member_bytes; /* As a ZIP archive states them, or else SIZE_MAX. */
  size_t offset;
  bool has_ended;
  bool is_direct; /* It has skipped within a plain file, and left libarchive behind. */

  char *member;         /* Of an archive: the name of the one at hand, */
  size_t n_read_before; /* and the bytes of those before it. */
  GBytes *head, *body;  /* Or NULL, unless the stream is of memory. */
};

int
plt_file_open (const char *path, size_t *n_bytes, GError **error)
{
  const char *copy = plt_pipe_find_copy (path);
  const int fd = g_open (copy ?: path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
  struct stat status;

  if (fd < 0 || fstat (fd, &status) != 0)
    plt_refuse_input (error, _ ("cannot be read: %s. Check its name and its permissions."),
                      g_strerror (errno));
  else if (S_ISDIR (status.st_mode))
    plt_refuse_input (error, _ ("this is a folder. Choose a file inside it."));
  else if (!S_ISREG (status.st_mode) || (copy == NULL && plt_names_pipe (path)))
    plt_refuse_input (error, _ ("this is a pipe or a device. Save the data in a file."));
  else
    {
      plt_note_file_read (path);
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

/* Returns: (transfer full): a stream whose archive is not yet open, or NULL. */
static PltStream *
stream_new (const char *path, size_t offset, GCancellable *cancellable, GError **error)
{
  size_t n_bytes = 0;
  const int fd = plt_file_open (path, &n_bytes, error);

  if (fd < 0)
    return NULL;
  lseek (fd, offset, SEEK_SET);

  PltStream *stream = g_new (PltStream, 1);
  *stream = (PltStream){ .fd = fd,
                         .archive = archive_read_new (),
                         .cancellable = cancellable,
                         .n_stored = n_bytes - MIN (offset, n_bytes),
                         .member_bytes = SIZE_MAX,
                         .offset = offset };
  return stream;
}

/* Named one by one, since some of the others would start outside programs. */
static void
support_compression (struct archive *archive)
{
  archive_read_support_filter_bzip2 (archive);
  archive_read_support_filter_gzip (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_zstd (archive);
}

static int
open_archive (const PltStream *stream)
{
  return archive_read_open_fd (stream->archive, stream->fd, BLOCK_BYTES);
}

PltStream *
plt_stream_open (const char *path, size_t offset, GCancellable *cancellable, GError **error)
{
  g_autoptr (PltStream) stream = stream_new (path, offset, cancellable, error);
  struct archive_entry *entry = NULL;

  if (stream == NULL)
    return NULL;
  support_compression (stream->archive);
  archive_read_support_format_raw (stream->archive);
  archive_read_support_format_empty (stream->archive);

  const int status = open_archive (stream) == ARCHIVE_OK
                         ? archive_read_next_header (stream->archive, &entry)
                         : ARCHIVE_FATAL;
  stream->has_ended = status == ARCHIVE_EOF;
  if (status == ARCHIVE_OK || stream->has_ended)
    return g_steal_pointer (&stream);
  refuse_damaged (error);
  return NULL;
}

PltStream *
plt_stream_of_bytes (GBytes *head, GBytes *body)
{
  PltStream *stream = g_new (PltStream, 1);

  *stream = (PltStream){ .fd = -1,
                         .n_stored = g_bytes_get_size (head) + g_bytes_get_size (body),
                         .is_direct = true,
                         .head = head,
                         .body = body };
  return stream;
}

bool
plt_file_is_compressed (const char *path)
{
  g_autoptr (PltStream) stream = plt_stream_open (path, 0, NULL, NULL);

  return stream != NULL && archive_filter_code (stream->archive, 0) != ARCHIVE_FILTER_NONE;
}

PltStream *
plt_archive_open (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (PltStream) stream = stream_new (path, 0, cancellable, error);
  char lead = 0;

  if (stream == NULL)
    return NULL;

  /* A ZIP file's own index is the safer guide, but cannot be reached if it was compressed again. */
  support_compression (stream->archive);
  archive_read_support_format_tar (stream->archive);
  if (pread (stream->fd, &lead, 1, 0) == 1 && lead == 'P')
    archive_read_support_format_zip_seekable (stream->archive);
  else
    archive_read_support_format_zip_streamable (stream->archive);
  if (open_archive (stream) == ARCHIVE_OK)
    return g_steal_pointer (&stream);
  refuse_damaged (error);
  return NULL;
}

bool
plt_archive_next (PltStream *stream, const char **name, GError **error)
{
  struct archive_entry *entry = NULL;
  int status;

  do
    status = archive_read_next_header (stream->archive, &entry);
  while ((status == ARCHIVE_OK || status == ARCHIVE_WARN)
         && archive_entry_filetype (entry) != AE_IFREG);
  *name = NULL;
  if (status == ARCHIVE_EOF)
    return true;
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
    {
      refuse_damaged (error);
      return false;
    }
  if (archive_entry_is_encrypted (entry))
    return plt_refuse_input (error, _ ("this archive has a password. Unpack it first."));

  g_free (stream->member);
  *name = stream->member = g_utf8_make_valid (archive_entry_pathname (entry) ?: "data", -1);
  stream->member_bytes =
      archive_entry_size_is_set (entry) ? (size_t) archive_entry_size (entry) : SIZE_MAX;
  stream->n_read_before += stream->n_read;
  stream->n_read = 0;
  stream->has_ended = false;
  return true;
}

GStrv
plt_zip_list (const char *path, GError **error)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (PltStream) stream = plt_archive_open (path, NULL, error);

  for (const char *name; stream != NULL && plt_archive_next (stream, &name, error);)
    if (name != NULL)
      g_strv_builder_add (names, name);
    else
      return g_strv_builder_end (names);
  return NULL;
}

PltStream *
plt_zip_open_member (const char *path, const char *name, GCancellable *cancellable, GError **error)
{
  g_autoptr (PltStream) stream = plt_archive_open (path, cancellable, error);

  for (const char *member; stream != NULL && plt_archive_next (stream, &member, error);)
    if (g_strcmp0 (member, name) == 0)
      return g_steal_pointer (&stream);
    else if (member == NULL)
      {
        refuse_damaged (error);
        break;
      }
  return NULL;
}

void
plt_stream_close (PltStream *stream)
{
  archive_read_free (stream->archive);
  if (stream->fd >= 0)
    close (stream->fd);
  g_clear_pointer (&stream->head, g_bytes_unref);
  g_clear_pointer (&stream->body, g_bytes_unref);
  g_free (stream->member);
  g_free (stream);
}

static bool
check_swelling (const PltStream *stream, GError **error)
{
  const size_t n_read = stream->n_read_before + stream->n_read;

  return n_read <= PLT_ALWAYS_UNPACKED_BYTES || n_read / PLT_MAX_UNPACKING_RATIO <= stream->n_stored
         || plt_refuse_input (error,
                              _ ("the file unpacks to over %d times its size. If that is as it "
                                 "should be, unpack it first."),
                              PLT_MAX_UNPACKING_RATIO);
}

static ptrdiff_t
read_memory (const PltStream *stream, void *bytes, size_t n_bytes)
{
  const size_t n_head = g_bytes_get_size (stream->head);
  const bool is_in_head = stream->n_read < n_head;
  const size_t first = is_in_head ? stream->n_read : stream->n_read - n_head;
  size_t size = 0;
  const char *data = g_bytes_get_data (is_in_head ? stream->head : stream->body, &size);

  if (first >= size)
    return 0;
  memcpy (bytes, data + first, MIN (n_bytes, size - first));
  return (ptrdiff_t) MIN (n_bytes, size - first);
}

static ptrdiff_t
read_block (const PltStream *stream, void *bytes, size_t n_bytes)
{
  if (stream->head != NULL)
    return read_memory (stream, bytes, n_bytes);
  return stream->is_direct
             ? pread (stream->fd, bytes, n_bytes, (off_t) (stream->offset + stream->n_read))
             : archive_read_data (stream->archive, bytes, n_bytes);
}

ptrdiff_t
plt_stream_read (PltStream *stream, void *bytes, size_t n_bytes, GError **error)
{
  size_t length = 0;

  while (length < n_bytes && !stream->has_ended)
    {
      const ptrdiff_t n_read =
          read_block (stream, (char *) bytes + length, MIN (BLOCK_BYTES, n_bytes - length));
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

int
plt_stream_locate (const PltStream *stream, size_t *offset)
{
  const bool is_plain = stream->archive != NULL
                        && archive_format (stream->archive) == ARCHIVE_FORMAT_RAW
                        && archive_filter_code (stream->archive, 0) == ARCHIVE_FILTER_NONE;

  *offset = stream->offset + stream->n_read;
  return is_plain ? stream->fd : -1;
}

bool
plt_stream_exceeds_ratio (const PltStream *stream)
{
  return !stream->is_direct
         && (int64_t) (stream->n_read / PLT_MAX_UNPACKING_RATIO)
                > archive_filter_bytes (stream->archive, -1);
}

bool
plt_stream_skip (PltStream *stream, size_t n_bytes, GError **error)
{
  if (stream->is_direct
      || (archive_format (stream->archive) == ARCHIVE_FORMAT_RAW
          && archive_filter_code (stream->archive, 0) == ARCHIVE_FILTER_NONE))
    {
      stream->is_direct = true;
      stream->n_read += n_bytes;
      return true;
    }

  g_autofree char *block = g_malloc (MIN (n_bytes, BLOCK_BYTES));
  for (size_t done = 0; done < n_bytes && !stream->has_ended; done += BLOCK_BYTES)
    if (plt_stream_read (stream, block, MIN (n_bytes - done, BLOCK_BYTES), error) < 0)
      return false;
  return true;
}

size_t
plt_stream_count_rest (const PltStream *stream)
{
  if (stream->member != NULL)
    return stream->member_bytes - MIN (stream->n_read, stream->member_bytes);
  if (!stream->is_direct && archive_filter_code (stream->archive, 0) != ARCHIVE_FILTER_NONE)
    return SIZE_MAX;
  return stream->n_stored - MIN (stream->n_read, stream->n_stored);
}

GBytes *
plt_stream_load (PltStream *stream, size_t max_bytes, GError **error)
{
  g_autofree char *bytes = NULL;
  size_t length = 0, capacity = 0;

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
plt_file_load_part (const char *path, size_t offset, size_t max_bytes, GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (PltStream) stream = plt_stream_open (path, offset, cancellable, error);

  return stream != NULL ? plt_stream_load (stream, max_bytes, error) : NULL;
}

GBytes *
plt_file_load (const char *path, GCancellable *cancellable, GError **error)
{
  return plt_file_load_part (path, 0, SIZE_MAX, cancellable, error);
}
