/* After the header come elements: a type and a length, of 4 bytes each, and the data, padded to 8.
 * Data of up to 4 bytes may lie in the tag itself. A matrix's data is elements: flags, sides, name,
 * and then what its class needs. At the top, a matrix may be wrapped in a zlib stream. */
#include "io/containers/mat-check.h"

#include "io/bytes/bounds.h"
#include "io/containers/array-file.h"

#include <glib/gi18n.h>
#include <matio.h>
#include <zlib.h>

#define BLOCK_BYTES ((size_t) 1 << 16)
#define HEADER_BYTES 128
#define TAG_BYTES 8
#define MAX_WORDS 32 /* Of flags or sides. */

typedef struct
{
  PltStream *file;
  GError *failure; /* NULL if the cause is damage. */
  bool is_swapped;
  size_t n_matrices;

  bool is_inflating, has_inflated_all;
  z_stream zlib;
  size_t n_packed_left; /* Still in the file. */
  uint8_t packed[BLOCK_BYTES], discarded[BLOCK_BYTES];
} Walk;

typedef struct
{
  uint32_t type;
  size_t n_bytes, n_following; /* Of its data, and of all that comes after its tag. */
  uint32_t words[MAX_WORDS];   /* The start of its data. */
} Element;

static bool
read_file (Walk *walk, void *bytes, size_t n_bytes)
{
  return plt_stream_read (walk->file, bytes, n_bytes, &walk->failure) == (ptrdiff_t) n_bytes;
}

/* Returns: whether it filled @bytes. */
static bool
inflate_into (Walk *walk, void *bytes, size_t n_bytes)
{
  z_stream *zlib = &walk->zlib;
  int status = walk->has_inflated_all ? Z_STREAM_END : Z_OK;

  zlib->next_out = bytes;
  zlib->avail_out = (uInt) n_bytes;
  while (zlib->avail_out > 0 && status == Z_OK)
    {
      if (zlib->avail_in == 0)
        {
          zlib->next_in = walk->packed;
          zlib->avail_in = (uInt) MIN (walk->n_packed_left, BLOCK_BYTES);
          walk->n_packed_left -= zlib->avail_in;
          if (!read_file (walk, walk->packed, zlib->avail_in))
            return false;
        }
      status = inflate (zlib, Z_NO_FLUSH);
    }
  walk->has_inflated_all = status == Z_STREAM_END;
  return zlib->avail_out == 0;
}

static bool
take (Walk *walk, void *bytes, size_t n_bytes)
{
  return walk->is_inflating ? inflate_into (walk, bytes, n_bytes)
                            : read_file (walk, bytes, n_bytes);
}

static bool
skip (Walk *walk, size_t n_bytes)
{
  if (!walk->is_inflating)
    return n_bytes <= plt_stream_count_rest (walk->file)
           && plt_stream_skip (walk->file, n_bytes, &walk->failure);
  for (size_t done = 0; done < n_bytes; done += BLOCK_BYTES)
    if (!inflate_into (walk, walk->discarded, MIN (n_bytes - done, BLOCK_BYTES)))
      return false;
  return true;
}

static uint32_t
in_host_order (const Walk *walk, uint32_t word)
{
  return walk->is_swapped ? GUINT32_SWAP_LE_BE (word) : word;
}

/* Takes the element, data and all, out of the *@n_left bytes of its parent. */
static bool
take_tag (Walk *walk, size_t *n_left, Element *element)
{
  uint32_t tag[2];

  if (*n_left < TAG_BYTES || !take (walk, tag, TAG_BYTES))
    return false;
  *n_left -= TAG_BYTES;

  const uint32_t first = in_host_order (walk, tag[0]), second = in_host_order (walk, tag[1]);
  if (first >> 16 != 0)
    {
      *element = (Element){ first & 0xffff, first >> 16, 0, { second } };
      return element->n_bytes <= sizeof second;
    }

  const size_t padded = first == MAT_T_COMPRESSED ? second : ((size_t) second + 7) / 8 * 8;
  *element = (Element){ first, second, MIN (padded, *n_left), { 0 } };
  *n_left -= element->n_following;
  return element->n_bytes <= element->n_following;
}

static bool
take_plain (Walk *walk, size_t *n_left, Element *element)
{
  if (!take_tag (walk, n_left, element))
    return false;

  const size_t n_kept = MIN (element->n_following, sizeof element->words);
  if (!take (walk, element->words, n_kept))
    return false;
  for (size_t i = 0; i < n_kept / sizeof (uint32_t); i++)
    element->words[i] = in_host_order (walk, element->words[i]);
  return skip (walk, element->n_following - n_kept);
}

/* Returns: how many numbers the next element has, or -1. */
static double
take_numbers (Walk *walk, size_t *n_left)
{
  Element element;

  if (!take_plain (walk, n_left, &element) || element.type > MAT_T_UTF32)
    return -1;

  const size_t item_bytes = Mat_SizeOf (element.type);
  return item_bytes > 0 && element.n_bytes % item_bytes == 0
             ? (double) element.n_bytes / (double) item_bytes
             : -1;
}

static bool check_matrix (Walk *walk, Element matrix, int32_t depth);

static bool
check_children (Walk *walk, size_t *n_left, double n_children, int32_t depth)
{
  Element child;

  for (size_t i = 0; (double) i < n_children; i++)
    if (!take_tag (walk, n_left, &child) || !check_matrix (walk, child, depth + 1))
      return false;
  return true;
}

static bool
check_fields (Walk *walk, size_t *n_left, double n_structs, int32_t depth)
{
  Element width, names;

  if (!take_plain (walk, n_left, &width) || !take_plain (walk, n_left, &names)
      || width.n_following > 0 || width.words[0] == 0 || names.n_bytes % width.words[0] != 0)
    return false;

  const size_t n_fields = names.n_bytes / width.words[0];
  return n_fields <= PLT_MAX_GROUPS
         && check_children (walk, n_left, n_structs * (double) n_fields, depth);
}

/* @flags and @sides are the matrix's own first two elements. */
static bool
check_contents (Walk *walk, size_t *n_left, const Element *flags, const Element *sides,
                int32_t depth)
{
  const uint32_t class = flags->words[0] & 0xff;
  const bool is_complex = flags->words[0] & MAT_F_COMPLEX;
  double n_values = 1;

  for (size_t i = 0; i < sides->n_bytes / sizeof (uint32_t); i++)
    n_values *= sides->words[i];
  if (class == MAT_C_CELL || class == MAT_C_FUNCTION)
    return check_children (walk, n_left, n_values, depth);
  if (class == MAT_C_STRUCT)
    return check_fields (walk, n_left, n_values, depth);
  if (class == MAT_C_SPARSE)
    {
      const double n_rows_listed = take_numbers (walk, n_left);

      return n_rows_listed >= 0 && take_numbers (walk, n_left) == sides->words[1] + 1.0
             && take_numbers (walk, n_left) >= 0
             && (!is_complex || take_numbers (walk, n_left) >= 0);
    }
  if (class == MAT_C_CHAR)
    return *n_left == 0 || take_numbers (walk, n_left) >= 0;
  if (class < MAT_C_DOUBLE || class > MAT_C_UINT64)
    return class == MAT_C_OBJECT;
  return (n_values == 0 && *n_left == 0)
         || (take_numbers (walk, n_left) == n_values
             && (!is_complex || take_numbers (walk, n_left) == n_values));
}

static bool
check_matrix (Walk *walk, Element matrix, int32_t depth)
{
  size_t n_left = matrix.n_following;
  Element flags, sides, name;

  if (depth > PLT_MAX_NESTING || ++walk->n_matrices > PLT_MAX_GROUPS)
    return plt_refuse_input (&walk->failure,
                             _ ("it has over %d arrays, or cells over %d deep. Save the one matrix "
                                "in a file of its own."),
                             PLT_MAX_GROUPS, PLT_MAX_NESTING);
  if (matrix.type != MAT_T_MATRIX || n_left == 0)
    return matrix.type == MAT_T_MATRIX && matrix.n_bytes == 0;
  if (!take_plain (walk, &n_left, &flags) || flags.type != MAT_T_UINT32
      || flags.n_bytes != TAG_BYTES)
    return false;
  if ((flags.words[0] & 0xff) == MAT_C_OPAQUE) /* A table, a string or another object. */
    return skip (walk, n_left);
  return take_plain (walk, &n_left, &sides) && sides.type == MAT_T_INT32
         && sides.n_bytes >= TAG_BYTES && sides.n_bytes <= sizeof sides.words
         && sides.n_bytes % sizeof (uint32_t) == 0 && take_plain (walk, &n_left, &name)
         && name.type == MAT_T_INT8 && check_contents (walk, &n_left, &flags, &sides, depth)
         && skip (walk, n_left);
}

/* zlib tests its checksum at the end of the stream. */
static bool
check_compressed (Walk *walk, size_t n_bytes)
{
  size_t n_left = SIZE_MAX;
  Element matrix;

  inflateReset (&walk->zlib);
  walk->zlib.avail_in = 0;
  walk->n_packed_left = n_bytes;
  walk->is_inflating = true;
  walk->has_inflated_all = false;

  bool is_sound = take_tag (walk, &n_left, &matrix);
  if (is_sound)
    matrix.n_following = MIN (matrix.n_following, matrix.n_bytes);
  is_sound = is_sound && check_matrix (walk, matrix, 0)
             && !inflate_into (walk, walk->discarded, TAG_BYTES) && walk->has_inflated_all;
  walk->is_inflating = false;
  return is_sound && skip (walk, walk->n_packed_left);
}

static bool
check_file (Walk *walk)
{
  char header[HEADER_BYTES];
  Element element;

  if (!read_file (walk, header, sizeof header))
    return false;
  walk->is_swapped = (header[sizeof header - 1] == 'M') != (G_BYTE_ORDER == G_LITTLE_ENDIAN);

  /* The version must be 0x0100, or matio would take the file for another kind. */
  const char *ending = header + sizeof header - 4;
  if (memcmp (ending, "\0\1IM", 4) != 0 && memcmp (ending, "\1\0MI", 4) != 0)
    return false;
  for (size_t n_left = plt_stream_count_rest (walk->file); n_left > 0;)
    if (!take_tag (walk, &n_left, &element)
        || !(element.type == MAT_T_COMPRESSED ? check_compressed (walk, element.n_following)
                                              : check_matrix (walk, element, 0)))
      return false;
  return true;
}

bool
plt_mat_check (PltStream *file, GError **error)
{
  g_autofree Walk *walk = g_new0 (Walk, 1);

  walk->file = file;
  inflateInit (&walk->zlib);

  const bool is_sound = check_file (walk);
  inflateEnd (&walk->zlib);
  if (walk->failure == NULL)
    return is_sound || plt_mat_refuse_damaged (error);
  g_propagate_error (error, walk->failure);
  return false;
}
