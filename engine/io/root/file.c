#include "io/root/file.h"

#include "io/bytes/bounds.h"
#include "io/bytes/file.h"
#include "io/bytes/reading.h"
#include "io/root/blocks.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define WIDE_FILE_VERSION 1000000
#define HEADER_BYTES 64    /* Enough for the fields that are needed, */
#define DIRECTORY_BYTES 42 /* at their widest. */

typedef struct
{
  PltRootFile *file;
  GHashTable *directories; /* From where each lies to its path. */
} KeySearch;

static bool
is_directory (const PltRootKey *key)
{
  return g_str_equal (key->class_name, "TDirectory")
         || g_str_equal (key->class_name, "TDirectoryFile");
}

/* Takes the contents of @key. */
static void
add_key (KeySearch *survey, PltRootKey *key)
{
  const char *folder =
      g_hash_table_lookup (survey->directories, GSIZE_TO_POINTER (key->parent_seek));

  if (folder != NULL && !plt_root_key_is_basket (key))
    {
      g_autofree char *name = key->name;

      key->name = g_strconcat (folder, "/", name, NULL);
    }
  if (is_directory (key) && strlen (key->name) < PLT_MAX_ROOT_PATH_BYTES)
    g_hash_table_insert (survey->directories, GSIZE_TO_POINTER (key->seek), key->name);
  g_array_append_vals (plt_root_key_is_basket (key) ? survey->file->baskets : survey->file->keys,
                       key, 1);
  *key = (PltRootKey){ 0 };
}

/* The lists have no checksum. Were a slip in one believed, an early autosave could pass for the
 * whole tree, so each entry must agree with the record that it points to. */
static bool
parse_listed_key (PltRootKey *key, PltRootCursor *list, int fd)
{
  g_auto (PltRootKey) own = { 0 };

  return plt_root_key_parse (key, list) && plt_root_key_read (&own, fd, key->seek)
         && own.cycle == ABS (key->cycle) && g_str_equal (own.name, key->name)
         && (g_str_equal (own.class_name, key->class_name) || is_directory (key));
}

/* Returns: where the list of the directory at @seek lies; 0 if it has none yet. */
static int64_t
find_list (int fd, int64_t seek)
{
  uint8_t bytes[DIRECTORY_BYTES];
  PltRootCursor cursor = plt_root_read_at (fd, seek, bytes, sizeof bytes);
  const size_t width = plt_root_seek_width (plt_root_int (&cursor, 2));

  plt_root_take (&cursor, 4 * 4 + 2 * width); /* Dates, sizes, its own place and its parent's. */
  return plt_root_int (&cursor, width);
}

static bool
read_list (KeySearch *survey, int64_t seek)
{
  const int fd = survey->file->fd;
  g_auto (PltRootKey) list_key = { 0 };
  g_auto (PltRootKey) surplus = { 0 };
  g_auto (PltRootRecord) list = { 0 };

  if (!plt_root_key_read (&list_key, fd, seek)
      || !plt_root_record_read (&list, fd, seek, list_key.n_bytes, NULL))
    return false;

  for (int64_t n_left = plt_root_int (&list.payload, 4); n_left > 0; n_left--)
    {
      g_auto (PltRootKey) key = { 0 };

      if (!parse_listed_key (&key, &list.payload, fd)
          || g_hash_table_contains (survey->directories, GSIZE_TO_POINTER (key.seek)))
        return false;
      add_key (survey, &key);
    }
  return !parse_listed_key (&surplus, &list.payload, fd);
}

static bool
read_lists (KeySearch *survey, int64_t top_list)
{
  const GArray *keys = survey->file->keys;
  bool whole = read_list (survey, top_list);

  /* Each directory adds to the keys that are still to be looked at. */
  for (size_t i = 0; i < keys->len && whole; i++)
    {
      const PltRootKey *key = &g_array_index (keys, PltRootKey, i);

      if (is_directory (key))
        whole = strlen (key->name) < PLT_MAX_ROOT_PATH_BYTES
                && read_list (survey, find_list (survey->file->fd, key->seek + key->key_bytes));
    }
  return whole;
}

/* Returns: the length of the record or the gap at @seek; 0 if there is neither. */
static int64_t
visit_record (KeySearch *survey, int64_t seek)
{
  const PltRootFile *file = survey->file;
  g_auto (PltRootKey) key = { 0 };
  uint8_t bytes[4];
  PltRootCursor cursor = plt_root_read_at (file->fd, seek, bytes, sizeof bytes);
  const int64_t n_bytes = plt_root_int (&cursor, sizeof bytes);

  if (n_bytes < 0)
    return -n_bytes;
  if (seek + n_bytes > file->size || !plt_root_key_read (&key, file->fd, seek))
    return 0;
  add_key (survey, &key);
  return n_bytes;
}

static bool
survey_file (KeySearch *survey, GCancellable *cancellable, GError **error)
{
  PltRootFile *file = survey->file;
  uint8_t bytes[HEADER_BYTES];
  PltRootCursor header = plt_root_read_at (file->fd, 0, bytes, sizeof bytes);

  if (plt_root_take (&header, strlen (PLT_ROOT_MAGIC)) == NULL
      || memcmp (bytes, PLT_ROOT_MAGIC, strlen (PLT_ROOT_MAGIC)) != 0)
    return plt_refuse_input (error,
                             _ ("this is not a plain ROOT file. If it is packed, unpack it."));

  const size_t width = plt_root_int (&header, 4) >= WIDE_FILE_VERSION ? 8 : 4;
  const int64_t begin = plt_root_int (&header, 4), end = plt_root_int (&header, width);

  plt_root_take (&header, width + 2 * 4); /* The list of gaps. */

  const int64_t top_list = find_list (file->fd, begin + plt_root_int (&header, 4));
  if (header.failed)
    return plt_root_refuse_damaged (error);

  file->is_recovered = !read_lists (survey, top_list) || end != file->size;
  for (int64_t seek = begin, step = 1; file->is_recovered && step > 0; seek += step)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return false;
      step = visit_record (survey, seek);
    }
  return true;
}

static GArray *
new_key_array (void)
{
  GArray *keys = g_array_new (false, false, sizeof (PltRootKey));

  g_array_set_clear_func (keys, (GDestroyNotify) plt_root_key_clear);
  return keys;
}

PltRootFile *
plt_root_file_open (const char *path, GCancellable *cancellable, GError **error)
{
  size_t size = 0;
  const int fd = plt_file_open (path, &size, error);

  if (fd < 0)
    return NULL;

  g_autoptr (PltRootFile) file = g_new (PltRootFile, 1);
  g_autoptr (GHashTable) directories = g_hash_table_new (NULL, NULL);

  *file = (PltRootFile){ fd, size, new_key_array (), false, new_key_array () };
  return survey_file (&(KeySearch){ file, directories }, cancellable, error)
             ? g_steal_pointer (&file)
             : NULL;
}

void
plt_root_file_free (PltRootFile *file)
{
  close (file->fd);
  g_array_unref (file->keys);
  g_array_unref (file->baskets);
  g_free (file);
}

const PltRootKey *
plt_root_file_find (const PltRootFile *file, const char *name)
{
  const PltRootKey *best = NULL;

  for (size_t i = 0; i < file->keys->len; i++)
    {
      const PltRootKey *key = &g_array_index (file->keys, PltRootKey, i);
      g_autofree char *with_cycle = g_strdup_printf ("%s;%d", key->name, ABS (key->cycle));

      if ((g_str_equal (key->name, name) || g_str_equal (with_cycle, name))
          && (best == NULL || ABS (key->cycle) >= ABS (best->cycle)))
        best = key;
    }
  return best;
}

GPtrArray *
plt_root_file_list_macros (const PltRootFile *file)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *names = g_ptr_array_new ();

  for (size_t i = 0; i < file->keys->len; i++)
    {
      const PltRootKey *key = &g_array_index (file->keys, PltRootKey, i);

      if (g_str_equal (key->class_name, "TMacro") && g_hash_table_add (seen, key->name))
        g_ptr_array_add (names, key->name);
    }
  return names;
}

static void
read_macro_lines (PltRootCursor *cursor, GString *text)
{
  plt_root_enter (cursor);
  plt_root_skip_object (cursor);   /* TNamed. */
  plt_root_enter_pointer (cursor); /* To a TList of TObjString. */
  plt_root_enter_tobject (cursor);
  plt_root_skip_string (cursor);
  for (int64_t n_left = plt_root_int (cursor, 4); n_left > 0 && !cursor->failed; n_left--)
    {
      const PltRootObject item = plt_root_enter_pointer (cursor);

      plt_root_enter_tobject (cursor);

      g_autofree char *line = plt_root_string (cursor);
      g_string_append_printf (text, "%s\n", line);
      plt_root_leave (cursor, item);
      plt_root_skip_string (cursor); /* Its drawing options. */
    }
}

char *
plt_root_file_read_macro (const PltRootFile *file, const char *name)
{
  const PltRootKey *key = plt_root_file_find (file, name);
  GString *text = g_string_new (NULL);
  g_auto (PltRootRecord) record = { 0 };

  if (key != NULL && g_str_equal (key->class_name, "TMacro")
      && plt_root_record_read (&record, file->fd, key->seek, key->n_bytes, NULL))
    read_macro_lines (&record.payload, text);
  return g_string_free (text, false);
}
