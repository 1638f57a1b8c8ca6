#include "widgets/file-names.h"

#include <glib/gi18n.h>
#include <stdbool.h>

#define MAX_NAMES_BYTES 48
#define LONGEST_STEM_BYTES 120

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

char *
plt_name_as_file (const char *name, const char *otherwise)
{
  GString *stem = g_string_new (NULL);
  bool is_after_gap = false;

  for (const char *p = name; *p != '\0' && stem->len < LONGEST_STEM_BYTES; p = g_utf8_next_char (p))
    {
      const gunichar character = g_utf8_get_char (p);
      const bool is_kept = g_unichar_isalnum (character) || g_unichar_ismark (character);

      if (is_kept && is_after_gap && stem->len > 0)
        g_string_append_c (stem, '-');
      if (is_kept)
        g_string_append_unichar (stem, g_unichar_tolower (character));
      is_after_gap = !is_kept;
    }
  if (stem->len == 0)
    g_string_append (stem, otherwise);
  return g_string_free (stem, FALSE);
}
