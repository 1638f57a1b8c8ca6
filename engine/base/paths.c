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
