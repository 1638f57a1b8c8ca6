/* A file is the magic, two bytes of version, the header's length (2 bytes in version 1, else 4),
 * the header as a Python dictionary, and the data. */
#include "io/containers/npy.h"

#include "base/format.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdint.h>
#include <unistd.h>

#define VERSION_OFFSET 6
#define LENGTH_OFFSET 8
#define LEAD_BYTES 12 /* Up to the end of the longer length. */
#define MAX_HEADER_BYTES ((size_t) 1 << 20)
#define CHARACTER_BYTES 4
#define RUN_VALUES                                                                                 \
  ((size_t) 1 << 14) /* Few enough to stay in the cache until they are converted. */

static bool
refuse_header (GError **error)
{
  return plt_refuse_input (
      error, _ ("this is not a NumPy array, or its header is damaged. Save it with numpy.save."));
}

static inline uint64_t
read_unsigned (const uint8_t *bytes, size_t n_bytes, bool is_big_endian)
{
  uint64_t value = 0;

  for (size_t i = 0; i < n_bytes; i++)
    value = value << 8 | bytes[is_big_endian ? i : n_bytes - 1 - i];
  return value;
}

/* Returns: (transfer full): what the group in @pattern matches of the value of @key, or NULL. */
static char *
find_value (const char *header, const char *key, const char *pattern)
{
  g_autofree char *entry = g_strdup_printf ("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
  g_autoptr (GRegex) regex = g_regex_new (entry, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, header, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

static bool
parse_type (PltNpy *npy, const char *header, GError **error)
{
  g_autofree char *type =
      find_value (header, "descr", "['\"]([<>|](f[248]|[iu][1248]|b1|[SU]\\d{1,6}))['\"]");

  if (type == NULL)
    return plt_refuse_input (error,
                             _ ("the array holds objects, records, dates, or complex or "
                                "extended numbers. Convert it with astype(float) and save it "
                                "again."));
  npy->is_big_endian = type[0] == '>';
  npy->kind = type[1];
  npy->item_bytes =
      g_ascii_strtoull (type + 2, NULL, 10) * (npy->kind == 'U' ? CHARACTER_BYTES : 1);
  return true;
}

static bool
parse_shape (PltNpy *npy, char *shape, GError **error)
{
  const char *separators = ", L"; /* Python 2 wrote its long integers as 3L. */

  npy->n_values = 1;
  for (char *at = shape; *(at += strspn (at, separators)) != '\0';)
    {
      if (npy->n_dimensions == PLT_NPY_MAX_DIMENSIONS)
        return plt_refuse_input (error, _ ("the array has more than %d dimensions. Reshape it."),
                                 PLT_NPY_MAX_DIMENSIONS);
      npy->shape[npy->n_dimensions] = g_ascii_strtoull (at, &at, 10);
      if (!g_size_checked_mul (&npy->n_values, npy->n_values, npy->shape[npy->n_dimensions++]))
        return refuse_header (error);
    }
  return true;
}

static bool
parse_header (PltNpy *npy, const char *header, GError **error)
{
  g_autofree char *order = find_value (header, "fortran_order", "(True|False)");
  g_autofree char *shape = find_value (header, "shape", "\\(([0-9, L]*)\\)");

  if (order == NULL || shape == NULL)
    return refuse_header (error);
  npy->is_fortran_order = g_str_equal (order, "True");
  return parse_type (npy, header, error) && parse_shape (npy, shape, error);
}

static size_t
header_start (const uint8_t *lead)
{
  return LENGTH_OFFSET + (lead[VERSION_OFFSET] == 1 ? sizeof (uint16_t) : sizeof (uint32_t));
}

/* Returns: where the data starts, or SIZE_MAX if these are not the first bytes of an array. */
static size_t
data_start (const uint8_t *lead, size_t n_bytes)
{
  if (n_bytes < LEAD_BYTES || memcmp (lead, PLT_NPY_MAGIC, VERSION_OFFSET) != 0)
    return SIZE_MAX;
  return header_start (lead)
         + read_unsigned (lead + LENGTH_OFFSET, header_start (lead) - LENGTH_OFFSET, false);
}

/* @bytes go up to the @start of the data, of which there are @n_data_bytes. */
static bool
parse_start (PltNpy *npy, const uint8_t *bytes, size_t start, size_t n_data_bytes, GError **error)
{
  g_autofree char *header =
      g_strndup ((const char *) bytes + header_start (bytes), start - header_start (bytes));

  if (!parse_header (npy, header, error))
    return false;

  const size_t n_found = n_data_bytes / MAX (npy->item_bytes, 1);
  return n_found >= npy->n_values
         || plt_refuse_input (error,
                              _ ("the header promises %s values, but there are %s. The file was "
                                 "cut short: copy or save it again."),
                              plt_format_count (npy->n_values).text,
                              plt_format_count (n_found).text);
}

static bool
parse_file (PltNpy *npy, GBytes *contents, GError **error)
{
  size_t n_bytes = 0;
  const uint8_t *bytes = g_bytes_get_data (contents, &n_bytes);
  const size_t start = data_start (bytes, n_bytes);

  if (start > n_bytes)
    return refuse_header (error);
  if (!parse_start (npy, bytes, start, n_bytes - start, error))
    return false;
  npy->data = g_bytes_new_from_bytes (contents, start, npy->n_values * npy->item_bytes);
  return true;
}

PltNpy *
plt_npy_parse (GBytes *contents, GError **error)
{
  g_autoptr (PltNpy) npy = g_new0 (PltNpy, 1);

  return parse_file (npy, contents, error) ? g_steal_pointer (&npy) : NULL;
}

PltNpy *
plt_npy_load (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) contents = plt_file_load (path, cancellable, error);

  return contents != NULL ? plt_npy_parse (contents, error) : NULL;
}

void
plt_npy_free (PltNpy *npy)
{
  g_clear_pointer (&npy->data, g_bytes_unref);
  g_free (npy);
}

/* IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction. */
static double
widen_half (uint64_t bits)
{
  const int32_t exponent = (int32_t) (bits >> 10 & 0x1f), fraction = (int32_t) (bits & 0x3ff);
  const double sign = bits >> 15 ? -1 : 1;

  if (exponent == 0x1f)
    return fraction == 0 ? sign * INFINITY : NAN;
  return sign * ldexp (exponent == 0 ? 2 * fraction : 0x400 + fraction, exponent - 25);
}

static inline double
decode (uint64_t bits, char kind, size_t item_bytes)
{
  const size_t n_unused_bits = 64 - 8 * item_bytes;
  const union
  {
    uint32_t bits;
    float value;
  } narrow = { (uint32_t) bits };
  const union
  {
    uint64_t bits;
    double value;
  } wide = { bits };

  if (kind == 'f')
    return item_bytes == 8 ? wide.value : item_bytes == 4 ? narrow.value : widen_half (bits);
  return kind == 'i' ? (double) ((int64_t) (bits << n_unused_bits) >> n_unused_bits)
                     : (double) bits;
}

/* Where the value at @index of the C order lies in the Fortran order. */
static size_t
fortran_index (const PltNpy *npy, size_t index)
{
  size_t place = 0;

  for (size_t axis = npy->n_dimensions; axis-- > 0; index /= npy->shape[axis])
    place = place * npy->shape[axis] + index % npy->shape[axis];
  return place;
}

static bool
require_numbers (const PltNpy *npy, GError **error)
{
  return (npy->kind != 'S' && npy->kind != 'U')
         || plt_refuse_input (
             error, _ ("the array holds text. Convert it with astype(float) and save it again."));
}

double *
plt_npy_numbers (const PltNpy *npy, GError **error)
{
  if (!require_numbers (npy, error))
    return NULL;

  const uint8_t *data = g_bytes_get_data (npy->data, NULL);
  const size_t item_bytes = npy->item_bytes;
  double *values = plt_input_realloc (NULL, MAX (npy->n_values, 1), sizeof (double), error);

  for (size_t i = 0; values != NULL && i < npy->n_values; i++)
    {
      const uint8_t *item =
          data + (npy->is_fortran_order ? fortran_index (npy, i) : i) * item_bytes;

      values[i] =
          decode (read_unsigned (item, item_bytes, npy->is_big_endian), npy->kind, item_bytes);
    }
  return values;
}

static bool
refuse_cut_short (GError **error)
{
  return plt_refuse_input (error, _ ("the file was cut short: copy or save it again."));
}

static bool
read_exactly (PltStream *stream, void *bytes, size_t n_bytes, GError **error)
{
  const ptrdiff_t n_read = plt_stream_read (stream, bytes, n_bytes, error);

  return n_read >= 0 && ((size_t) n_read == n_bytes || refuse_cut_short (error));
}

static bool
read_header (PltNpy *npy, PltStream *stream, GError **error)
{
  g_autofree uint8_t *bytes = g_malloc (MAX_HEADER_BYTES);
  const ptrdiff_t n_read = plt_stream_read (stream, bytes, LEAD_BYTES, error);

  if (n_read < 0)
    return false;

  const size_t start = data_start (bytes, (size_t) n_read);
  if (start < LEAD_BYTES || start > MAX_HEADER_BYTES)
    return refuse_header (error);
  return read_exactly (stream, bytes + LEAD_BYTES, start - LEAD_BYTES, error)
         && parse_start (npy, bytes, start, plt_stream_count_rest (stream), error)
         && require_numbers (npy, error);
}

PltNpy *
plt_npy_open (PltStream *stream, GError **error)
{
  g_autoptr (PltNpy) npy = g_new0 (PltNpy, 1);

  return read_header (npy, stream, error) ? g_steal_pointer (&npy) : NULL;
}

static bool
is_in_own_order (const PltNpy *npy)
{
  return npy->is_big_endian == (G_BYTE_ORDER == G_BIG_ENDIAN);
}

/* Whether the file's bytes are those of @type already. A negative index is then a large one. */
static bool
is_native (const PltNpy *npy, PltNumberType type)
{
  return is_in_own_order (npy) && npy->item_bytes == plt_number_bytes (type)
         && (npy->kind == 'f') == (type != PLT_AS_INDICES);
}

static inline __attribute__ ((always_inline)) void
convert_as (char kind, size_t item_bytes, bool is_own_order, const PltNpy *npy,
            const uint8_t *items, size_t n, PltNumberType type, void *values)
{
  for (size_t i = 0; i < n; i++, items += item_bytes)
    {
      uint64_t bits = 0;

      if (is_own_order && G_BYTE_ORDER == G_LITTLE_ENDIAN)
        memcpy (&bits, items, item_bytes);
      else
        bits = read_unsigned (items, item_bytes, npy->is_big_endian);

      const double value = decode (bits, kind, item_bytes);
      const uint32_t index = value >= 0 && value < INT32_MAX ? (uint32_t) value : INT32_MAX;

      if (type == PLT_AS_DOUBLES)
        ((double *) values)[i] = value;
      else if (type == PLT_AS_FLOATS)
        ((float *) values)[i] = (float) value;
      else
        ((uint32_t *) values)[i] = index == value ? index : INT32_MAX;
    }
}

/* The usual types are given as constants, so that each has a loop of its own. */
static void
convert (const PltNpy *npy, const uint8_t *items, size_t n, PltNumberType type, void *values)
{
  const size_t item_bytes = is_in_own_order (npy) ? npy->item_bytes : 0;

  if (npy->kind == 'f' && item_bytes == sizeof (float))
    convert_as ('f', sizeof (float), true, npy, items, n, type, values);
  else if (npy->kind == 'i' && item_bytes == sizeof (int32_t))
    convert_as ('i', sizeof (int32_t), true, npy, items, n, type, values);
  else if (npy->kind == 'i' && item_bytes == sizeof (int64_t))
    convert_as ('i', sizeof (int64_t), true, npy, items, n, type, values);
  else
    convert_as (npy->kind, npy->item_bytes, false, npy, items, n, type, values);
}

/* Where a run of values comes from: the @stream in turn, or else @fd from @offset on. */
typedef struct
{
  const PltNpy *npy;
  PltStream *stream;
  int fd;
  size_t offset;
} Source;

/* Reads the @n values from @first on, which are at most RUN_VALUES. */
static bool
read_run (Source source, size_t first, size_t n, PltNumberType type, void *all_values,
          GError **error)
{
  const size_t item_bytes = source.npy->item_bytes, n_bytes = n * item_bytes;
  void *values = (char *) all_values + first * plt_number_bytes (type);
  uint64_t room[RUN_VALUES];
  void *items = is_native (source.npy, type) ? values : room;
  const bool is_read = source.fd < 0 ? read_exactly (source.stream, items, n_bytes, error)
                                     : pread (source.fd, items, n_bytes,
                                              (off_t) (source.offset + first * item_bytes))
                                           == (ssize_t) n_bytes;

  if (is_read && items == room)
    convert (source.npy, items, n, type, values);
  return is_read;
}

bool
plt_npy_read_as (const PltNpy *npy, PltStream *stream, PltNumberType type, void *values,
                 size_t n_values, int32_t n_threads, GError **error)
{
  Source source = { .npy = npy, .stream = stream };
  bool ok = true;

  source.fd = n_threads > 1 ? plt_stream_locate (stream, &source.offset) : -1;
  if (source.fd < 0)
    {
      for (size_t first = 0; ok && first < n_values; first += RUN_VALUES)
        ok = read_run (source, first, MIN (RUN_VALUES, n_values - first), type, values, error);
      return ok;
    }

#pragma omp parallel for num_threads(n_threads) reduction(&& : ok)
  for (size_t first = 0; first < n_values; first += RUN_VALUES)
    ok = ok && read_run (source, first, MIN (RUN_VALUES, n_values - first), type, values, NULL);
  return (ok || refuse_cut_short (error))
         && plt_stream_skip (stream, n_values * npy->item_bytes, error);
}

bool
plt_npy_read (const PltNpy *npy, PltStream *stream, double *values, size_t n_values, GError **error)
{
  if (is_native (npy, PLT_AS_DOUBLES))
    return read_exactly (stream, values, n_values * npy->item_bytes, error);
  return plt_npy_read_as (npy, stream, PLT_AS_DOUBLES, values, n_values, 1, error);
}

bool
plt_npy_is_text (const PltNpy *npy, const char *text)
{
  const uint8_t *data = g_bytes_get_data (npy->data, NULL);
  const size_t width = npy->kind == 'U' ? CHARACTER_BYTES : 1;
  bool is_same = (npy->kind == 'S' || npy->kind == 'U') && npy->n_values == 1
                 && npy->item_bytes == width * strlen (text);

  for (size_t i = 0; is_same && text[i] != '\0'; i++)
    is_same = read_unsigned (data + i * width, width, npy->is_big_endian) == (uint8_t) text[i];
  return is_same;
}
