#include "io/text.h"

#include "io/input.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define STEP_BYTES ((size_t) 1 << 20) /* Read between two looks at the cancellable. */
#define SPARE_BYTES 2                 /* For the last line feed and the NUL. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

void
plt_text_clear (PltText *text)
{
  g_free (text->bytes);
  *text = (PltText){ 0 };
}

int64_t
plt_count_lines (const char *start, const char *end)
{
  int64_t n_lines = 0;

  for (const char *at = start; (at = memchr (at, '\n', end - at)) != NULL; at++)
    n_lines++;
  return n_lines;
}

static bool
make_room (PltText *text, size_t n_more, GError **error)
{
  const size_t needed = text->length + n_more + SPARE_BYTES;

  if (needed <= text->capacity)
    return true;

  const size_t capacity = MAX (needed, text->capacity + text->capacity / 2);
  char *bytes = plt_input_realloc (text->bytes, capacity, 1, error);

  if (bytes == NULL)
    return false;
  text->bytes = bytes;
  text->capacity = capacity;
  return true;
}

static bool
starts_with (const PltText *text, const char *magic)
{
  return text->length >= strlen (magic) && memcmp (text->bytes, magic, strlen (magic)) == 0;
}

static bool
refuse_unreadable (GError **error)
{
  return plt_refuse_input (error, _("cannot be read: %s. Check its name and its permissions."),
                                     g_strerror (errno));
}

/* The file is copied rather than mapped, since a sampler that starts again truncates its output,
 * which would crash the reader of a mapping. */
static bool
read_descriptor (PltText *text, int fd, GCancellable *cancellable, GError **error)
{
  struct stat status;

  if (fstat (fd, &status) != 0)
    return refuse_unreadable (error);
  if (S_ISDIR (status.st_mode))
    return plt_refuse_input (error, _("this is a folder. Choose a file inside it."));
  if (!S_ISREG (status.st_mode))
    return plt_refuse_input (error, _("this is a pipe or a device. Save the data in a file."));
  if (!make_room (text, status.st_size, error))
    return false;

  while (!g_cancellable_set_error_if_cancelled (cancellable, error))
    {
      const size_t n_wanted = MIN (STEP_BYTES, status.st_size - text->length);
      const ssize_t n_read = TEMP_FAILURE_RETRY (read (fd, text->bytes + text->length, n_wanted));

      if (n_read <= 0)
        return n_read == 0 || refuse_unreadable (error);
      text->length += n_read;
    }
  return false;
}

static bool
read_file (PltText *text, const char *path, GCancellable *cancellable, GError **error)
{
  const int fd = g_open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);

  if (fd < 0)
    return refuse_unreadable (error);

  const bool done = read_descriptor (text, fd, cancellable, error);
  close (fd);
  return done;
}

static bool
refuse_damaged (GError **error)
{
  return plt_refuse_input (
      error, _("the compressed data is damaged or cut short. Copy or download the file again."));
}

static bool
read_archive (PltText *text, Archive *archive, GCancellable *cancellable, GError **error)
{
  while (!g_cancellable_set_error_if_cancelled (cancellable, error)
         && make_room (text, STEP_BYTES, error))
    {
      const la_ssize_t n_read = archive_read_data (archive, text->bytes + text->length, STEP_BYTES);

      if (n_read <= 0)
        return n_read == 0 || refuse_damaged (error);
      text->length += n_read;
    }
  return false;
}

static bool
decompress (PltText *text, GCancellable *cancellable, GError **error)
{
  g_auto (PltText) packed = { 0 };
  g_autoptr (Archive) archive = archive_read_new ();
  struct archive_entry *entry = NULL;

  /* Named one by one, since some of the others would start outside programs. */
  archive_read_support_filter_bzip2 (archive);
  archive_read_support_filter_gzip (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_zstd (archive);
  archive_read_support_format_raw (archive);
  archive_read_support_format_empty (archive);
  if (archive_read_open_memory (archive, text->bytes, text->length) != ARCHIVE_OK
      || archive_read_next_header (archive, &entry) < ARCHIVE_OK)
    return refuse_damaged (error);
  if (archive_filter_code (archive, 0) == ARCHIVE_FILTER_NONE)
    return true;

  packed = *text;
  *text = (PltText){ 0 };
  if (archive_format (archive) == ARCHIVE_FORMAT_EMPTY)
    return make_room (text, 0, error);
  return read_archive (text, archive, cancellable, error);
}

static bool
check_not_workbook (const PltText *text, GError **error)
{
  const bool is_zip = starts_with (text, "PK\x03\x04");
  const size_t n_searched = MIN (text->length, STEP_BYTES);

  if (starts_with (text, "\xd0\xcf\x11\xe0")
      || (is_zip && memmem (text->bytes, n_searched, "xl/", strlen ("xl/")) != NULL)
      || (is_zip && memmem (text->bytes, n_searched, "mimetype", strlen ("mimetype")) != NULL))
    return plt_refuse_input (error,
                             _("this is a spreadsheet workbook. Open it in the spreadsheet, "
                                      "choose File ▸ Save As, and pick the type CSV UTF-8."));
  if (is_zip)
    return plt_refuse_input (error, _("this is a ZIP archive. Unpack it, or, if it is a "
                                      "spreadsheet workbook, save it as CSV."));
  return true;
}

static void
unify_line_ends (PltText *text)
{
  const char *end = text->bytes + text->length;
  char *out = memchr (text->bytes, '\r', text->length);

  if (out == NULL)
    return;
  for (const char *at = out; at < end;)
    {
      at += at + 1 < end && at[1] == '\n' ? 2 : 1;

      const size_t n_kept = ((const char *) memchr (at, '\r', end - at) ?: end) - at;
      *out++ = '\n';
      memmove (out, at, n_kept);
      out += n_kept;
      at += n_kept;
    }
  text->length = out - text->bytes;
}

/* @valid is the text before the first bad byte. */
static bool
refuse_encoding (PltText *valid, const char *encoding, GError **error)
{
  unify_line_ends (valid);
  return plt_refuse_input (
      error, _("line %jd is not valid %s text. Name the file’s encoding with --encoding (such as "
        "Windows-1252 or UTF-16), or save it as CSV UTF-8."),
                (intmax_t) plt_count_lines (valid->bytes, valid->bytes + valid->length) + 1,
                encoding);
}

static bool
convert (PltText *text, const char *encoding, GError **error)
{
  PltText decoded = { 0 };
  size_t n_valid = 0;

  decoded.bytes = g_convert (text->bytes, (gssize) text->length, "UTF-8", encoding, &n_valid,
                             &decoded.length, NULL);

  const bool whole = decoded.bytes != NULL && n_valid == text->length;
  if (decoded.bytes == NULL)
    decoded.bytes =
        g_convert (text->bytes, (gssize) n_valid, "UTF-8", encoding, NULL, &decoded.length, NULL);
  plt_text_clear (text);
  *text = decoded;
  return make_room (text, 0, error) && (whole || refuse_encoding (text, encoding, error));
}

/* Returns: the length of the longest start that is UTF-8 without a NUL. Tables are nearly all
 * ASCII, which is passed over many times faster than GLib would check it. */
static size_t
count_valid_bytes (const PltText *text)
{
  const size_t block_bytes = 256;
  const char *at = text->bytes, *end = at + text->length;

  while (at < end)
    {
      const char *stop = at + MIN (block_bytes, (size_t) (end - at));
      uint8_t seen = 0;

      while (stop < end && (*stop & 0xc0) == 0x80) /* In the middle of a character. */
        stop++;
      for (const char *c = at; c < stop; c++)
        seen |= (uint8_t) *c | (uint8_t) (*c - 1);
      if (seen < 0x80)
        at = stop;
      else if (!g_utf8_validate_len (at, stop - at, &at))
        break;
    }
  return at - text->bytes;
}

static bool
decode (PltText *text, const char *encoding, GError **error)
{
  if (g_ascii_strcasecmp (encoding, "UTF-8") != 0 && !convert (text, encoding, error))
    return false;

  const size_t n_valid = count_valid_bytes (text);
  if (n_valid == text->length)
    return true;
  if (memchr (text->bytes, '\0', text->length) != NULL)
    return plt_refuse_input (error,
                             _("this is binary data, or text that is not in %s. Save the table as "
                               "CSV UTF-8, or name its encoding, as in --encoding UTF-16."),
                                encoding);
  text->length = n_valid;
  return refuse_encoding (text, encoding, error);
}

bool
plt_text_load (PltText *text, const char *path, const char *encoding, GCancellable *cancellable,
               GError **error)
{
  if (!read_file (text, path, cancellable, error)
      || (text->length > 0 && !decompress (text, cancellable, error))
      || !check_not_workbook (text, error) || !decode (text, encoding, error))
    return false;

  if (starts_with (text, BYTE_ORDER_MARK))
    {
      text->length -= strlen (BYTE_ORDER_MARK);
      memmove (text->bytes, text->bytes + strlen (BYTE_ORDER_MARK), text->length);
    }
  unify_line_ends (text);
  text->ends_in_mid_line = text->length > 0 && text->bytes[text->length - 1] != '\n';
  if (text->ends_in_mid_line)
    text->bytes[text->length++] = '\n';
  text->bytes[text->length] = '\0';
  return true;
}
