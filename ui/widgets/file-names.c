#include "widgets/file-names.h"

#include <glib/gi18n.h>
#include <stdbool.h>

#define MAX_NAMES_BYTES 48

char *
plt_name_files (const char *const *paths)
{
  const guint n_paths = g_strv_length ((GStrv) paths);
  GString *names = g_string_new (n_paths == 0 ? _ ("No file chosen") : NULL);
  guint n_named = 0;

  for (; n_named < n_paths; n_named++)
    {
      g_autofree char *name = g_filename_display_basename (paths[n_named]);

      if (n_named > 0 && names->len + strlen (name) > MAX_NAMES_BYTES)
        break;
      g_string_append_printf (names, "%s%s", n_named > 0 ? ", " : "", name);
    }
  if (n_named < n_paths)
    g_string_append_printf (names, _ (" and %u more"), n_paths - n_named);
  return g_string_free (names, FALSE);
}

char *
plt_name_folder_of (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *home = g_strconcat (g_get_home_dir (), G_DIR_SEPARATOR_S, NULL);
  const bool is_in_home = g_str_has_prefix (folder, home);
  g_autofree char *brief =
      is_in_home ? g_build_filename ("~", folder + strlen (home), NULL) : g_strdup (folder);

  return g_filename_display_name (brief);
}
