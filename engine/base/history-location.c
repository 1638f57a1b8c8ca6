#include "base/history-location.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>

static const char *const suffixes[] = { "", "-journal", "-locks", "-wal", "-shm" };

static char *
default_folder (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), "plateau", NULL);

  return g_canonicalize_filename (folder, NULL);
}

char *
plt_location_choose (const char *path)
{
  const char *wanted = path != NULL ? path : g_getenv ("PLATEAU_HISTORY");
  g_autofree char *folder = default_folder ();
  g_autofree char *usual = g_build_filename (folder, "history.db", NULL);

  /* Absolute, or SQLite would read a meaning into names such as ":memory:". */
  return g_canonicalize_filename (wanted == NULL || *wanted == '\0' ? usual : wanted, NULL);
}

bool
plt_location_prepare (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);

  /* A file that is there is not opened: closing it would drop SQLite's locks in this process. */
  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return access (path, W_OK) == 0;
  if (g_mkdir_with_parents (folder, S_IRWXU) != 0)
    return false;

  const int fd = open (path, O_RDONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  return fd >= 0 && close (fd) == 0;
}

/* Only an owner can, and a link may lead to a folder of the user's own. */
static void
shut_out_others (const char *path)
{
  GStatBuf file;

  if (g_lstat (path, &file) == 0 && !S_ISLNK (file.st_mode) && file.st_mode & (S_IRWXG | S_IRWXO))
    g_chmod (path, (int) (file.st_mode & S_IRWXU));
}

void
plt_location_make_private (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *ours = default_folder ();

  if (g_str_equal (folder, ours))
    shut_out_others (folder);
  for (size_t i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *file = plt_location_beside (path, suffixes[i]);

      shut_out_others (file);
    }
}

bool
plt_location_reserves (const char *path, const char *other)
{
  g_autofree char *folder = g_path_get_dirname (other);
  g_autofree char *name = g_path_get_basename (other);
  g_autofree char *real_folder = realpath (folder, NULL);
  g_autofree char *resolved = g_build_filename (real_folder ?: folder, name, NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *file = plt_location_beside (path, suffixes[i]);

      if (g_str_equal (file, resolved))
        return true;
    }
  return false;
}

char *
plt_location_beside (const char *path, const char *suffix)
{
  g_autofree char *resolved = realpath (path, NULL);

  return g_strconcat (resolved ?: path, suffix, NULL);
}
