#include "base/paths.h"

#include <glib.h>

#define RUN_PREFIX "run:"

/* Not tidied: behind a symbolic link, ".." is not the folder that the text suggests. */
char *
plt_absolute_path (const char *path)
{
  g_autofree char *here = g_get_current_dir ();

  return g_path_is_absolute (path) ? g_strdup (path) : g_build_filename (here, path, NULL);
}

char *
plt_path_of_run (int64_t id)
{
  return g_strdup_printf (RUN_PREFIX "%jd", (intmax_t) id);
}

int64_t
plt_run_of_path (const char *path)
{
  int64_t id = 0;

  if (g_str_has_prefix (path, RUN_PREFIX))
    g_ascii_string_to_signed (path + strlen (RUN_PREFIX), 10, 1, INT64_MAX, &id, NULL);
  return id;
}

char *
plt_examples_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "plateau", "examples", NULL);
}

GPtrArray *
plt_find_telling_folders (const char *const *paths)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) shared = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *folders = g_ptr_array_new_with_free_func (g_free);
  size_t n_leading = strlen (paths[0]), n_trailing = n_leading;

  for (const char *const *path = paths; *path != NULL; path++)
    {
      char *base = strrchr (*path, '/') ?: (char *) *path;
      const char *end = *path + strlen (*path), *first_end = paths[0] + strlen (paths[0]);
      size_t n = 0;

      if (!g_hash_table_add (seen, base))
        g_hash_table_add (shared, base);
      while (n < n_leading && (*path)[n] == paths[0][n])
        n++;
      n_leading = n;
      for (n = 0; n < n_trailing && end - n > *path && *(end - n - 1) == *(first_end - n - 1);)
        n++;
      n_trailing = n;
    }
  while (n_leading > 0 && paths[0][n_leading - 1] != '/')
    n_leading--;
  for (const char *const *path = paths; *path != NULL; path++)
    {
      const char *base = strrchr (*path, '/') ?: *path, *start = *path + n_leading;
      const char *end = strchr (*path + strlen (*path) - n_trailing, '/') ?: base;
      g_autofree char *folder = g_hash_table_contains (shared, base) && end > start
                                    ? g_strndup (start, end - start)
                                    : NULL;

      g_ptr_array_add (folders, folder != NULL ? g_filename_display_name (folder) : NULL);
    }
  return folders;
}
