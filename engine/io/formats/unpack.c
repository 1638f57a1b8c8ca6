#include "io/formats/unpack.h"

#include "base/common-options.h"
#include "io/bytes/file.h"
#include "io/bytes/pipes.h"
#include "io/bytes/scratch.h"
#include "io/formats/strays.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define FOLDER_PREFIX "plateau-unpacked-"
#define BLOCK_BYTES ((size_t) 1 << 20)
#define TAR_MAGIC_OFFSET 257
#define MAX_MEMBERS 1000

/* What archivers add, and what authors put beside their data. */
#define LITTER                                                                                     \
  "(^|/)(__MACOSX/|(\\.[^/]*|Thumbs\\.db|desktop\\.ini"                                            \
  "|(read_?me|licen[cs]e|copying|citation)(\\.\\w+)?|[^/]*\\.(md|pdf))$)"

/* 10x Genomics' labels, which are read with the matrix beside them. */
#define COMPANION "(barcodes|features|genes)\\.tsv(\\.\\w+)?$"

typedef struct
{
  PltUnpacked *unpacked;
  const char *path, *name;
  const char *folder; /* NULL until it is needed. */
} Source;

static bool
has_bytes_at (GBytes *start, size_t offset, const char *magic)
{
  return start != NULL && g_bytes_get_size (start) >= offset + strlen (magic)
         && memcmp ((const char *) g_bytes_get_data (start, NULL) + offset, magic, strlen (magic))
                == 0;
}

static bool
matches (const char *pattern, const char *name)
{
  return g_regex_match_simple (pattern, name, G_REGEX_CASELESS, 0);
}

static bool
make_folder (Source *source, GError **error)
{
  g_autofree char *folder = g_build_filename (plt_scratch_folder (), FOLDER_PREFIX "XXXXXX", NULL);

  if (g_mkdtemp (folder) == NULL)
    return plt_scratch_blame (g_strerror (errno), error);
  source->folder = folder;
  g_ptr_array_add (source->unpacked->folders, g_steal_pointer (&folder));
  return true;
}

static bool
copy_stream (PltStream *stream, FILE *copy, GError **error)
{
  g_autofree char *block = g_malloc (BLOCK_BYTES);
  ptrdiff_t n_read;

  while ((n_read = plt_stream_read (stream, block, BLOCK_BYTES, error)) > 0)
    if (fwrite (block, 1, n_read, copy) < (size_t) n_read || fflush (copy) != 0)
      return plt_scratch_blame (g_strerror (errno), error);
  return n_read == 0;
}

/* Only the last part of @name is used, so that no member can reach out of the folder.
 * Returns: (transfer full): the path of the copy, or NULL. */
static char *
save (Source *source, PltStream *stream, const char *name, GError **error)
{
  if (source->folder == NULL && !make_folder (source, error))
    return NULL;

  g_autofree char *base = g_path_get_basename (name);
  g_autofree char *path = g_build_filename (source->folder, base, NULL);
  FILE *copy = fopen (path, "wxe");
  if (copy == NULL)
    {
      plt_refuse_input (error, _ ("“%s” cannot be unpacked: %s. Unpack it yourself."), base,
                        g_strerror (errno));
      return NULL;
    }

  const bool is_copied = copy_stream (stream, copy, error);
  fclose (copy);
  return is_copied ? g_steal_pointer (&path) : NULL;
}

static bool
refuse_several (const char *one, const char *other, GError **error)
{
  g_autofree char *first = g_filename_display_basename (one);
  g_autofree char *second = g_filename_display_basename (other);

  return plt_refuse_input (error,
                           _ ("this archive holds several files, among them %s and %s. Unpack it, "
                              "and give those that you mean."),
                           first, second);
}

/* Sets *@data to the path of the one file of data, and *@companion to that of any companion. */
static bool
save_members (Source *source, char **data, char **companion, GError **error)
{
  g_autoptr (PltStream) archive =
      plt_archive_open (source->path, source->unpacked->reading.cancellable, error);
  const char *member = NULL;

  for (size_t n = 0; archive != NULL && plt_archive_next (archive, &member, error); n++)
    {
      if (member == NULL)
        return true;
      if (n == MAX_MEMBERS)
        return plt_refuse_input (error, _ ("this archive holds over %d files. Unpack it first."),
                                 MAX_MEMBERS);
      if (!plt_check_member_not_stray (member, error))
        return false;

      const bool is_litter = matches (LITTER, member), is_companion = matches (COMPANION, member);
      if (is_litter && !plt_stream_skip (archive, SIZE_MAX - BLOCK_BYTES, error))
        return false;
      if (is_litter)
        continue;

      char **slot = is_companion ? companion : data;
      if (*slot != NULL && (!is_companion || (*data != NULL && strstr (*data, ".mtx") == NULL)))
        return refuse_several (*slot, member, error);
      g_free (*slot);
      if ((*slot = save (source, archive, member, error)) == NULL)
        return false;
    }
  return false;
}

static char *
unpack_archive (Source *source, GError **error)
{
  g_autofree char *data = NULL;
  g_autofree char *companion = NULL;

  if (!save_members (source, &data, &companion, error)
      || (data != NULL && companion != NULL && strstr (data, ".mtx") == NULL
          && !refuse_several (data, companion, error)))
    return NULL;
  if (data == NULL && (data = g_steal_pointer (&companion)) == NULL)
    {
      plt_refuse_input (error, _ ("this archive holds no data. Check that it is the right one."));
      return NULL;
    }

  g_autofree char *name = g_filename_display_basename (data);
  g_autoptr (GBytes) start = plt_file_load_part (data, 0, PLT_STRAY_START_BYTES, NULL, NULL);
  plt_reading_notice (&source->unpacked->reading, _ ("%s: read %s from the archive."), source->name,
                      name);
  if (plt_check_not_stray (data, start, error))
    return g_steal_pointer (&data);
  g_prefix_error (error, "%s: ", name);
  return NULL;
}

/* Sets @is_archive unless the ZIP file is a format in its own right: a workbook, or NumPy's. */
static bool
look_into_zip (const char *path, bool *is_archive, GError **error)
{
  g_auto (GStrv) members = plt_zip_list (path, error);

  *is_archive = members != NULL && (members[0] == NULL || !matches ("^[^/]+\\.npy$", members[0]))
                && !g_strv_contains ((const char *const *) members, "[Content_Types].xml");
  for (GStrv member = members; member != NULL && *member != NULL; member++)
    if (!plt_check_member_not_stray (*member, error))
      return false;
    else if (g_str_has_prefix (*member, "xl/workbook"))
      *is_archive = false;
  return members != NULL;
}

/* Our own readers of text take a pipe's copy as it is, and decompress as they go. */
static bool
needs_plain_file (const char *path, GBytes *start)
{
  if (plt_pipe_find_copy (path) != NULL)
    return memchr (g_bytes_get_data (start, NULL), '\0', g_bytes_get_size (start)) != NULL;
  return (has_bytes_at (start, 0, "MATLAB ") || has_bytes_at (start, 0, "PK\3\4")
          || has_bytes_at (start, 0, "PAR1\x15") || has_bytes_at (start, 0, "ARROW1"))
         && plt_file_is_compressed (path);
}

/* Returns: (transfer full): the path to read, or NULL. A file that cannot be opened is left to its
 * reader to refuse. */
static char *
find_plain_file (Source *source, GError **error)
{
  const char *path = source->path;
  g_autoptr (GBytes) start = plt_file_load_part (path, 0, PLT_STRAY_START_BYTES, NULL, NULL);
  bool is_archive = has_bytes_at (start, TAR_MAGIC_OFFSET, "ustar")
                    && memchr (g_bytes_get_data (start, NULL), '\0', TAR_MAGIC_OFFSET) != NULL;

  if (!plt_check_not_stray (plt_pipe_find_copy (path) ?: path, start, error)
      || (has_bytes_at (start, 0, "PK\3\4") && !look_into_zip (path, &is_archive, error)))
    return NULL;
  if (is_archive)
    return unpack_archive (source, error);
  if (start == NULL || !needs_plain_file (path, start))
    return g_strdup (path);

  g_autoptr (PltStream) stream =
      plt_stream_open (path, 0, source->unpacked->reading.cancellable, error);
  return stream != NULL ? save (source, stream, path, error) : NULL;
}

static char *
unpack_file (PltUnpacked *unpacked, const char *path, GError **error)
{
  const PltReading *reading = &unpacked->reading;
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *plain = find_plain_file (&(Source){ unpacked, path, name, NULL }, error);
  const bool is_pipe = plt_pipe_find_copy (path) != NULL;

  if (plain != NULL && (is_pipe || !g_str_equal (plain, path))
      && PLT_OPTIONS (PltCommonOptions, reading->params).follows_files)
    {
      plt_refuse_input (error, _ ("⟦--follow⟧ cannot follow a pipe or an archive. Give the files "
                                  "that the sampler is writing."));
      g_clear_pointer (&plain, g_free);
    }
  if (plain == NULL)
    g_prefix_error (error, "%s: ", name);
  else if (is_pipe)
    plt_reading_notice (reading,
                        _ ("%s is a pipe, whose data is not kept, so this run cannot be repeated "
                           "or resumed."),
                        path);
  return g_steal_pointer (&plain);
}

static bool
unpack_param (PltUnpacked *unpacked, const PltParam *param, GError **error)
{
  const char *path = plt_params_text (unpacked->params, param->key);

  if (param->type != PLT_PARAM_FILE || path == NULL
      || !plt_params_applies (unpacked->params, param))
    return true;

  g_autofree char *plain = unpack_file (unpacked, path, error);
  if (plain == NULL || g_str_equal (plain, path))
    return plain != NULL;
  plt_params_restore (unpacked->params, param->key, plain, true);
  unpacked->reading.params = unpacked->params;
  return true;
}

static void
remove_folder (void *data)
{
  g_autofree char *folder = data;
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_unlink (path);
    }
  g_rmdir (folder);
}

PltUnpacked *
plt_unpack (const PltReading *reading, GError **error)
{
  const size_t n_paths = g_strv_length ((GStrv) reading->paths);
  g_autoptr (PltUnpacked) unpacked = g_new (PltUnpacked, 1);

  *unpacked =
      (PltUnpacked){ *reading, g_new0 (char *, n_paths + 1), plt_params_copy (reading->params),
                     g_ptr_array_new_with_free_func (remove_folder) };
  unpacked->reading.paths = (const char *const *) unpacked->paths;
  for (size_t i = 0; i < n_paths; i++)
    if ((unpacked->paths[i] = unpack_file (unpacked, reading->paths[i], error)) == NULL)
      return NULL;
  for (size_t i = 0; i < plt_params_count (reading->params); i++)
    if (!unpack_param (unpacked, plt_params_nth (reading->params, i), error))
      return NULL;
  return g_steal_pointer (&unpacked);
}

void
plt_unpacked_free (PltUnpacked *unpacked)
{
  g_strfreev (unpacked->paths);
  plt_params_free (unpacked->params);
  g_ptr_array_unref (unpacked->folders);
  g_free (unpacked);
}

bool
plt_names_unpacked (const char *path)
{
  return strstr (path, "/" FOLDER_PREFIX) != NULL;
}
