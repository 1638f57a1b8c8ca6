#include "io/bytes/staging.h"

#include "io/bytes/save.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

struct PltStaging
{
  char *path;
  int lock;
};

static int
compare_names (const void *a, const void *b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

GPtrArray *
plt_list_folder (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);
  return names;
}

/* @path is a file, or a folder of files. */
static void
remove_with_contents (const char *path)
{
  g_autoptr (GPtrArray) names = plt_list_folder (path);

  for (size_t i = 0; i < names->len; i++)
    {
      g_autofree char *inner = g_build_filename (path, names->pdata[i], NULL);

      g_unlink (inner);
    }
  g_remove (path);
}

/* Never through a link, whose target is somebody else's. */
static int
open_for_locking (const char *path)
{
  return g_open (path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0);
}

static void
remove_abandoned (const char *parent)
{
  g_autoptr (GPtrArray) names = plt_list_folder (parent);

  for (size_t i = 0; i < names->len; i++)
    {
      if (!g_pattern_match_simple (PLT_UNREADY_PREFIX "??????", names->pdata[i]))
        continue;

      g_autofree char *path = g_build_filename (parent, names->pdata[i], NULL);
      const int lock = open_for_locking (path);

      if (lock < 0)
        continue;
      if (flock (lock, LOCK_SH | LOCK_NB) == 0)
        remove_with_contents (path);
      close (lock);
    }
}

PltStaging *
plt_staging_new (const char *parent, GError **error)
{
  g_autofree char *path = g_build_filename (parent, PLT_UNREADY_TEMPLATE, NULL);

  remove_abandoned (parent);
  if (g_mkdtemp (path) == NULL)
    {
      plt_refuse_output (parent, g_strerror (errno), error);
      return NULL;
    }

  PltStaging *staging = g_new (PltStaging, 1);
  staging->lock = open_for_locking (path);
  staging->path = g_steal_pointer (&path);
  flock (staging->lock, LOCK_EX | LOCK_NB);
  return staging;
}

const char *
plt_staging_path (const PltStaging *staging)
{
  return staging->path;
}

void
plt_staging_free (PltStaging *staging)
{
  remove_with_contents (staging->path);
  close (staging->lock);
  g_free (staging->path);
  g_free (staging);
}
