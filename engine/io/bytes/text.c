#include "io/bytes/text.h"

#include "io/bytes/bounds.h"
#include "io/bytes/file.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>

#define SPARE_BYTES 2 /* For the last line feed and the NUL. */
#define SEAM_BYTES 4096
#define STRETCH_BYTES 4096
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void
plt_text_clear (PltText *text)
{
  g_free (text->bytes);
  g_free (text->seam);
  g_clear_pointer (&text->stream, plt_stream_close);
  if (text->carried != NULL)
    g_string_free (text->carried, true);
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

static intmax_t
line_at (const PltText *text, const char *place)
{
  return text->n_lines_before + plt_count_lines (text->bytes, place) + 1;
}

bool
plt_text_reserve (PltText *text, size_t n_more, GError **error)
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
contains (const PltText *text, const char *part)
{
  return memmem (text->bytes, text->length, part, strlen (part)) != NULL;
}

static bool
check_not_workbook (const PltText *text, GError **error)
{
  const bool is_zip = starts_with (text, "PK\x03\x04");

  if (starts_with (text, "\xd0\xcf\x11\xe0")
      || (is_zip && (contains (text, "xl/workbook") || contains (text, "opendocument"))))
    return plt_refuse_input (error,
                             _ ("this is a spreadsheet workbook. Open it in the spreadsheet, "
                                "choose File ▸ Save As, and pick the type CSV UTF-8."));
  if (is_zip)
    return plt_refuse_input (error, _ ("this is a ZIP archive. Unpack it, or, if it is a "
                                       "spreadsheet workbook, save it as CSV."));
  return true;
}

/* Text has few control characters, unless it is UTF-16, which starts with a mark or has its NULs in
 * every other place. */
static bool
looks_binary (const PltText *text)
{
  const size_t length = MIN (text->length, STRETCH_BYTES);
  size_t n_controls[2] = { 0, 0 };

  for (size_t i = 0; i < length; i++)
    n_controls[i % 2] += (uint8_t) text->bytes[i] < ' ' && !g_ascii_isspace (text->bytes[i]);
  return !starts_with (text, "\xff\xfe") && !starts_with (text, "\xfe\xff")
         && MIN (n_controls[0], n_controls[1]) > length / 64 + 1;
}

static bool
refuse_encoding (const PltText *text, const char *bad_byte, const char *encoding, GError **error)
{
  if (line_at (text, bad_byte) == 1 && looks_binary (text))
    return plt_refuse_input (error, _ ("this is a binary file, of no format that this job reads. "
                                       "Export its data as CSV."));
  return plt_refuse_input (
      error,
      _ ("line %jd is not valid %s text. Name the file’s encoding with "
         "⟦--encoding⟧ (such as Windows-1252 or UTF-16), or save it as CSV UTF-8."),
      line_at (text, bad_byte), encoding);
}

/* Whether no byte is a NUL or beyond ASCII. Compilers make vector code of this. */
static bool
is_plain (const char *start, const char *end)
{
  uint8_t bits = 0;

  for (const uint8_t *at = (const uint8_t *) start; at < (const uint8_t *) end; at++)
    bits |= *at | (*at - 1);
  return bits < 0x80;
}

/* GLib takes a step for each byte, so it is shown only the stretches of lines that need it.
 * Returns: the first NUL or byte that is not valid UTF-8, or NULL. */
static const char *
find_bad_byte (const char *start, const char *end)
{
  for (const char *stop, *bad_byte; start < end; start = stop)
    {
      stop = start + MIN (end - start, STRETCH_BYTES);
      stop = memchr (stop, '\n', end - stop) ?: end;
      if (!is_plain (start, stop) && !g_utf8_validate_len (start, stop - start, &bad_byte))
        return bad_byte;
    }
  return NULL;
}

static bool
is_utf8 (const char *encoding)
{
  return g_ascii_strcasecmp (encoding, "UTF-8") == 0;
}

static bool
decode (PltText *text, const char *encoding, GError **error)
{
  if (!is_utf8 (encoding))
    {
      size_t n_read = 0, length = 0;
      g_autofree char *decoded =
          g_convert (text->bytes, text->length, "UTF-8", encoding, &n_read, &length, NULL);

      if (decoded == NULL || n_read < text->length)
        return refuse_encoding (text, text->bytes + n_read, encoding, error);
      plt_text_clear (text);
      *text = (PltText){ .bytes = g_steal_pointer (&decoded), .length = length };
    }

  const char *bad_byte = find_bad_byte (text->bytes, text->bytes + text->length);
  return bad_byte == NULL || refuse_encoding (text, bad_byte, encoding, error);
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

/* Steps from one window to the next by its last line feed, so that little is looked at. */
static bool
check_line_lengths (const PltText *text, GError **error)
{
  const ptrdiff_t window = (ptrdiff_t) PLT_MAX_LINE_MIB << 20;
  const char *end = text->bytes + text->length;

  for (const char *line = text->bytes, *feed; end - line > window; line = feed + 1)
    if ((feed = memrchr (line, '\n', window)) == NULL)
      return plt_refuse_input (error,
                               _ ("line %jd is over %d MiB long. Check that this is the right "
                                  "file, with a row on each line."),
                               line_at (text, line), PLT_MAX_LINE_MIB);
  return true;
}

static bool
tidy_lines (PltText *text, GError **error)
{
  if (!plt_text_reserve (text, 0, error))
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
  return check_line_lengths (text, error);
}

static bool
read_part (PltText *text, const char *path, size_t offset, size_t max_bytes,
           GCancellable *cancellable, GError **error)
{
  GBytes *contents = plt_file_load_part (path, offset, max_bytes, cancellable, error);

  if (contents == NULL)
    return false;
  text->bytes = g_bytes_unref_to_data (contents, &text->length);
  return plt_text_reserve (text, 0, error) && check_not_workbook (text, error);
}

bool
plt_text_load (PltText *text, const char *path, const char *encoding, GCancellable *cancellable,
               GError **error)
{
  return read_part (text, path, 0, SIZE_MAX, cancellable, error) && decode (text, encoding, error)
         && tidy_lines (text, error);
}

/* Returns: the length of the finished lines among the first @n_bytes. */
static size_t
whole_lines_in (const PltText *text, size_t n_bytes)
{
  const char *feed = memrchr (text->bytes, '\n', n_bytes);

  return feed != NULL ? feed + 1 - text->bytes : 0;
}

/* @text began at @offset in its file. */
static bool
decode_whole_lines (PltText *text, const char *encoding, size_t offset, GError **error)
{
  /* The unfinished line may end in half of a character. */
  if (is_utf8 (encoding))
    text->length = whole_lines_in (text, text->length);
  if (!decode (text, encoding, error))
    return false;
  text->length = whole_lines_in (text, text->length);

  const size_t start = whole_lines_in (text, text->length - MIN (text->length, SEAM_BYTES));
  text->seam = g_strndup (text->bytes + start, text->length - start);
  text->seam_offset = offset + start;
  return true;
}

bool
plt_text_load_lines (PltText *text, const char *path, const char *encoding, size_t max_bytes,
                     GCancellable *cancellable, GError **error)
{
  return read_part (text, path, 0, max_bytes, cancellable, error)
         && decode_whole_lines (text, encoding, 0, error) && tidy_lines (text, error);
}

/* The seam is not where it was in a file that has been written anew, nor in one that is compressed
 * or in a wide encoding. */
bool
plt_text_extend (PltText *text, const char *path, const char *encoding, GCancellable *cancellable)
{
  g_auto (PltText) tail = { 0 };
  const size_t n_known = strlen (text->seam);

  if (!read_part (&tail, path, text->seam_offset, SIZE_MAX, cancellable, NULL)
      || !starts_with (&tail, text->seam)
      || !decode_whole_lines (&tail, encoding, text->seam_offset, NULL))
    return false;
  tail.length -= n_known;
  memmove (tail.bytes, tail.bytes + n_known, tail.length);
  if (!tidy_lines (&tail, NULL) || !plt_text_reserve (text, tail.length, NULL))
    return false;

  memcpy (text->bytes + text->length, tail.bytes, tail.length + 1);
  text->length += tail.length;
  text->seam_offset = tail.seam_offset;
  g_free (text->seam);
  text->seam = g_steal_pointer (&tail.seam);
  return true;
}

/* Enough to judge the table by, however long its rows or its opening comments are. */
static bool
has_enough_rows (const PltText *text)
{
  const char *end = text->bytes + text->length;
  int32_t n_rows = 0;

  for (const char *line = text->bytes, *feed;
       n_rows < PLT_MIN_PIECE_LINES && (feed = memchr (line, '\n', end - line)) != NULL;
       line = feed + 1)
    n_rows += *line != '#';
  return n_rows == PLT_MIN_PIECE_LINES;
}

/* A quoted cell may span lines. A quote that stays open for half of the piece is a stray one. */
static size_t
whole_records_in (const PltText *text)
{
  const size_t length = whole_lines_in (text, text->length);
  const char *end = text->bytes + length, *record = text->bytes, *outside = text->bytes;
  bool is_open = false;

  for (const char *quote = text->bytes; (quote = memchr (quote, '"', end - quote)) != NULL; quote++)
    {
      const char *feed = is_open ? NULL : memrchr (outside, '\n', quote - outside);

      record = feed != NULL ? feed + 1 : record;
      outside = quote;
      is_open = !is_open;
    }
  return is_open && record > text->bytes + length / 2 ? (size_t) (record - text->bytes) : length;
}

/* A file that unpacks at too high a ratio is read on until it is refused, before any of it is
 * parsed. */
static bool
read_piece (PltText *text, size_t n_bytes, GError **error)
{
  do
    {
      const size_t n_wanted = MAX (n_bytes, text->length / 2);

      if (!plt_text_reserve (text, n_wanted, error))
        return false;

      const ptrdiff_t n_read =
          plt_stream_read (text->stream, text->bytes + text->length, n_wanted, error);
      if (n_read < 0)
        return false;
      text->length += n_read;
      if ((size_t) n_read < n_wanted)
        g_clear_pointer (&text->stream, plt_stream_close);
    }
  while (text->stream != NULL
         && (!has_enough_rows (text) || plt_stream_exceeds_ratio (text->stream)));

  const size_t length = text->stream != NULL ? whole_records_in (text) : text->length;
  g_string_append_len (text->carried, text->bytes + length, (ssize_t) (text->length - length));
  text->length = length;
  return true;
}

bool
plt_text_load_piece (PltText *text, const char *path, const char *encoding, size_t n_bytes,
                     GCancellable *cancellable, GError **error)
{
  if (!is_utf8 (encoding))
    return plt_text_load (text, path, encoding, cancellable, error);
  text->stream = plt_stream_open (path, 0, cancellable, error);
  text->carried = g_string_new (NULL);
  return text->stream != NULL && read_piece (text, n_bytes, error)
         && check_not_workbook (text, error) && decode (text, encoding, error)
         && tidy_lines (text, error);
}

bool
plt_text_next_piece (PltText *text, size_t n_bytes, int64_t n_lines_before, GError **error)
{
  /* It fits, since it came from there. */
  memcpy (text->bytes, text->carried->str, text->carried->len);
  text->length = text->carried->len;
  text->n_lines_before = n_lines_before;
  g_string_truncate (text->carried, 0);
  return read_piece (text, n_bytes, error) && decode (text, "UTF-8", error)
         && tidy_lines (text, error);
}

char *
plt_read_head (const char *path, const char *encoding, size_t n_bytes)
{
  g_autoptr (GBytes) head = plt_file_load_part (path, 0, n_bytes, NULL, NULL);
  size_t n_read = 0; /* Asking for it lets the last character be cut. */

  if (head == NULL || g_bytes_get_size (head) == 0)
    return NULL;
  return g_convert (g_bytes_get_data (head, NULL), (gssize) g_bytes_get_size (head), "UTF-8",
                    encoding, &n_read, NULL, NULL);
}

GStrv
plt_read_lines (const char *path, const PltReading *reading, GError **error)
{
  g_auto (PltText) text = { 0 };
  g_autofree char *name = g_filename_display_basename (path);

  if (plt_text_load (&text, path, plt_reading_encoding (reading), reading->cancellable, error))
    return g_strsplit (text.bytes, "\n", -1);
  g_prefix_error (error, "%s: ", name);
  return NULL;
}
