#include "io/root/writer.h"

#include <libdeflate.h>
#include <stdbool.h>
#include <stdint.h>

#define BEGIN 100
#define KEY_BYTES 80 /* Every key is padded to this. */
#define TREE "posteriors"

typedef GByteArray Out;

static void
pad (Out *out, size_t n_bytes)
{
  g_byte_array_set_size (out, out->len + n_bytes);
  memset (out->data + out->len - n_bytes, 0, n_bytes);
}

static void
patch (Out *out, size_t at, uint64_t value, size_t width)
{
  for (size_t i = 0; i < width; i++)
    out->data[at + i] = value >> 8 * (width - 1 - i);
}

static void
put (Out *out, uint64_t value, size_t width)
{
  pad (out, width);
  patch (out, out->len - width, value, width);
}

static void
put_string (Out *out, const char *text)
{
  put (out, strlen (text), 1);
  g_byte_array_append (out, (const uint8_t *) text, strlen (text));
}

static void
put_doubles (Out *out, const double *values, size_t n_values)
{
  for (size_t i = 0; i < n_values; i++)
    {
      uint64_t bits;

      memcpy (&bits, &values[i], sizeof bits);
      put (out, bits, sizeof bits);
    }
}

/* Each returns: where the object starts, for finish(). */
static size_t
start (Out *out, int32_t version)
{
  put (out, version, 4 + 2);
  return out->len - 6;
}

static size_t
start_pointer (Out *out, const char *class_name)
{
  const size_t at = out->len;

  put (out, UINT32_MAX, 4 + 4);
  g_byte_array_append (out, (const uint8_t *) class_name, strlen (class_name) + 1);
  return at;
}

static size_t
start_array (Out *out, size_t n_items)
{
  const size_t at = start (out, 3);

  put (out, 1, 2);
  pad (out, 8 + 1);
  put (out, n_items, 4);
  pad (out, 4);
  return at;
}

static void
finish (Out *out, size_t at)
{
  patch (out, at, 0x40000000 | (out->len - at - 4), 4);
}

static void
put_named (Out *out, const char *name)
{
  const size_t at = start (out, 1);

  put (out, 1, 2);
  pad (out, 8);
  put_string (out, name);
  put_string (out, "");
  finish (out, at);
}

typedef struct
{
  const char *class_name, *name;
  size_t seek, stored_bytes, payload_bytes, cycle;
} Key;

/* A basket's key ends with its flag. */
static void
put_key (Out *out, Key key)
{
  put (out, KEY_BYTES + key.stored_bytes, 4);
  put (out, 4, 2);
  put (out, key.payload_bytes, 4);
  put (out, KEY_BYTES, 4 + 2);
  put (out, key.cycle, 2);
  put (out, key.seek, 4);
  put (out, BEGIN, 4);
  put_string (out, key.class_name);
  put_string (out, key.name);
  put_string (out, TREE);
  if (!g_str_equal (key.class_name, "TBasket"))
    return;
  pad (out, 2 + 4 + 4);
  put (out, key.payload_bytes / sizeof (double), 4);
  put (out, KEY_BYTES + key.payload_bytes, 4);
  put (out, 12, 1);
}

static Key
put_record (Out *file, Key key, const Out *stored)
{
  key.seek = file->len;
  key.stored_bytes = stored->len;
  put_key (file, key);
  pad (file, key.seek + KEY_BYTES - file->len);
  g_byte_array_append (file, stored->data, stored->len);
  return key;
}

static Out *
pack (const Out *payload, size_t block_bytes)
{
  struct libdeflate_compressor *packer = libdeflate_alloc_compressor (1);
  const size_t room = libdeflate_zlib_compress_bound (packer, MIN (block_bytes, payload->len));
  g_autofree uint8_t *block = g_malloc (room);
  Out *stored = g_byte_array_new ();

  for (size_t at = 0; at < payload->len; at += block_bytes)
    {
      const uint32_t n_in = MIN (block_bytes, payload->len - at);
      const uint32_t n_out =
          libdeflate_zlib_compress (packer, payload->data + at, n_in, block, room);

      put (stored, 'Z' << 16 | 'L' << 8 | 8, 3);
      put (stored, GUINT32_SWAP_LE_BE (n_out) >> 8, 3);
      put (stored, GUINT32_SWAP_LE_BE (n_in) >> 8, 3);
      g_byte_array_append (stored, block, n_out);
    }
  libdeflate_free_compressor (packer);
  return stored;
}

typedef struct
{
  const char *name;
  const double *values;
  size_t n_entries, basket_entries, block_bytes;
} Branch;

static void
put_leaves (Out *tree, const char *name)
{
  const size_t array = start_array (tree, 1), pointer = start_pointer (tree, "TLeafD");
  const size_t leaf = start (tree, 1), base = start (tree, 2);

  put_named (tree, name);
  put (tree, 1, 4);
  pad (tree, 4 + 4 + 1 + 1 + 4);
  finish (tree, base);
  finish (tree, leaf);
  finish (tree, pointer);
  finish (tree, array);
}

static void
put_embedded_basket (Out *tree, const Branch *branch)
{
  const size_t n_written = branch->n_entries / branch->basket_entries;
  const size_t n_left = branch->n_entries % branch->basket_entries;
  const size_t array = start_array (tree, n_written + 1);

  pad (tree, 4 * n_written);

  const size_t pointer = start_pointer (tree, "TBasket");
  put_key (tree, (Key){ "TBasket", branch->name, .payload_bytes = n_left * sizeof (double) });
  pad (tree, KEY_BYTES);
  put_doubles (tree, branch->values + branch->n_entries - n_left, n_left);
  finish (tree, pointer);
  finish (tree, array);
}

/* Writes the full baskets into the file, and their three arrays into the tree. */
static void
put_baskets (Out *file, Out *tree, const Branch *branch)
{
  const size_t capacity = branch->n_entries / branch->basket_entries + 1;
  const size_t sizes = tree->len + 1, starts = sizes + 4 * capacity + 1;
  const size_t seeks = starts + 8 * capacity + 1;

  pad (tree, 3 + 20 * capacity);
  tree->data[sizes - 1] = tree->data[starts - 1] = tree->data[seeks - 1] = true;
  for (size_t i = 0; i + 1 < capacity; i++)
    {
      g_autoptr (GByteArray) payload = g_byte_array_new ();

      put_doubles (payload, branch->values + i * branch->basket_entries, branch->basket_entries);

      g_autoptr (GByteArray) stored = pack (payload, branch->block_bytes);
      const Key key = put_record (
          file, (Key){ "TBasket", branch->name, .payload_bytes = payload->len, .cycle = i },
          stored->len != payload->len ? stored : payload);

      patch (tree, sizes + 4 * i, KEY_BYTES + key.stored_bytes, 4);
      patch (tree, starts + 8 * (i + 1), (i + 1) * branch->basket_entries, 8);
      patch (tree, seeks + 8 * i, key.seek, 8);
    }
}

static void
put_branch (Out *file, Out *tree, const Branch *branch)
{
  const size_t n_written = branch->n_entries / branch->basket_entries;
  const size_t pointer = start_pointer (tree, "TBranch"), object = start (tree, 12);

  put_named (tree, branch->name);
  finish (tree, start (tree, 1));
  pad (tree, 3 * 4);
  put (tree, n_written, 4);
  pad (tree, 8 + 4);
  put (tree, n_written + 1, 4);
  pad (tree, 4);
  put (tree, branch->n_entries, 8);
  pad (tree, 3 * 8);
  finish (tree, start_array (tree, 0));
  put_leaves (tree, branch->name);
  put_embedded_basket (tree, branch);
  put_baskets (file, tree, branch);
  finish (tree, object);
  finish (tree, pointer);
}

static void
close_file (Out *file, Key tree)
{
  g_autoptr (GByteArray) list = g_byte_array_new ();

  put (list, 1, 4);
  put_key (list, tree);

  const Key key = put_record (file, (Key){ "TFile", "", .payload_bytes = list->len }, list);
  memcpy (file->data, "root", 4);
  patch (file, 8, BEGIN, 4);
  patch (file, 12, file->len, 4);
  patch (file, 28, KEY_BYTES, 4);
  patch (file, BEGIN + KEY_BYTES + 26, key.seek, 4);
}

static GByteArray *
make_root (const char *const *names, const double *values, size_t n_columns, size_t n_entries,
           size_t basket_entries, size_t block_bytes)
{
  Out *file = g_byte_array_new ();
  g_autoptr (GByteArray) directory = g_byte_array_new ();
  g_autoptr (GByteArray) tree = g_byte_array_new ();

  pad (file, BEGIN);
  pad (directory, 30);
  put_record (file, (Key){ "TFile", "", .payload_bytes = directory->len }, directory);

  const size_t object = start (tree, 16);
  put_named (tree, TREE);
  for (int32_t i = 0; i < 3; i++)
    finish (tree, start (tree, 1));
  put (tree, n_entries, 8);
  pad (tree, 3 * 8 + 8 + 3 * 4 + 5 * 8);

  const size_t branches = start_array (tree, n_columns);
  for (size_t i = 0; i < n_columns; i++)
    {
      g_autofree char *name = names != NULL ? g_strdup (names[i]) : g_strdup_printf ("x%zu", i);

      put_branch (
          file, tree,
          &(Branch){ name, values + i * n_entries, n_entries, basket_entries, block_bytes });
    }
  finish (tree, branches);
  finish (tree, object);
  close_file (
      file,
      put_record (file, (Key){ "TTree", TREE, .payload_bytes = tree->len, .cycle = 1 }, tree));
  return file;
}

GByteArray *
plt_test_make_root (const double *values, size_t n_columns, size_t n_entries, size_t basket_entries,
                    size_t block_bytes)
{
  return make_root (NULL, values, n_columns, n_entries, basket_entries, block_bytes);
}

GByteArray *
plt_test_make_named_root (const char *const *names, const double *values, size_t n_entries)
{
  return make_root (names, values, g_strv_length ((GStrv) names), n_entries, 256,
                    PLT_ROOT_MAX_BLOCK_BYTES);
}
