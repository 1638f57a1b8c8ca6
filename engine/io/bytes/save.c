#include "io/bytes/save.h"

#include "error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/file.h>

struct PltDraft
{
  char *path;
  char *hidden_path; /* NULL while there is nothing to remove. */
  FILE *stream;
  int failure; /* The first errno, or 0. */
};

bool
plt_refuse_output (const char *path, const char *reason, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, PLT_ERROR, PLT_ERROR_OUTPUT, _ ("Cannot write %s: %s. Choose another place."),
               name, reason);
  return false;
}

bool
plt_check_replaceable (const char *path, GError **error)
{
  return !g_file_test (path, G_FILE_TEST_EXISTS) || g_file_test (path, G_FILE_TEST_IS_REGULAR)
         || plt_refuse_output (path, _ ("it is a folder or a device"), error);
}

char *
plt_unused_path (const char *wanted)
{
  char *path = g_strdup (wanted);

  for (int32_t copy = 2; g_file_test (path, G_FILE_TEST_EXISTS); copy++)
    {
      g_free (path);
      path = g_strdup_printf ("%s-%d", wanted, copy);
    }
  return path;
}

void
plt_prepare_move (const char *from, const char *to)
{
  GStatBuf old;

  if (g_stat (to, &old) == 0)
    {
      const int fd = g_open (from, O_RDONLY | O_CLOEXEC, 0);

      fchmod (fd, old.st_mode & 0777);
      g_fsync (fd); /* Or a crash could cost both the old contents and the new. */
      close (fd);
    }
}

bool
plt_finish_move (const char *from, const char *to, GError **error)
{
  return g_rename (from, to) == 0 || plt_refuse_output (to, g_strerror (errno), error);
}

bool
plt_move_file (const char *from, const char *to, GError **error)
{
  plt_prepare_move (from, to);
  return plt_finish_move (from, to, error);
}

static bool
open_hidden_file (PltDraft *draft, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (draft->path);
  g_autofree char *hidden_path = g_build_filename (folder, PLT_UNREADY_TEMPLATE, NULL);
  GStatBuf old;
  const bool replaces = g_stat (draft->path, &old) == 0;

  if (!plt_check_replaceable (draft->path, error))
    return false;

  const int fd = g_mkstemp_full (hidden_path, O_WRONLY | O_CLOEXEC,
                                 replaces ? (int) (old.st_mode & 0777) : 0666);
  if (fd < 0)
    return plt_refuse_output (draft->path, g_strerror (errno), error);

  flock (fd, LOCK_EX | LOCK_NB);
  draft->hidden_path = g_steal_pointer (&hidden_path);
  draft->stream = fdopen (fd, "w");
  if (draft->stream == NULL)
    {
      plt_refuse_output (draft->path, g_strerror (errno), error);
      close (fd);
    }
  return draft->stream != NULL;
}

PltDraft *
plt_draft_new (const char *path, GError **error)
{
  g_autoptr (PltDraft) draft = g_new0 (PltDraft, 1);

  draft->path = g_strdup (path);
  return open_hidden_file (draft, error) ? g_steal_pointer (&draft) : NULL;
}

void
plt_draft_free (PltDraft *draft)
{
  if (draft->stream != NULL)
    fclose (draft->stream);
  if (draft->hidden_path != NULL)
    g_unlink (draft->hidden_path);
  g_free (draft->hidden_path);
  g_free (draft->path);
  g_free (draft);
}

static void
keep_failure (PltDraft *draft, bool failed)
{
  if (failed && draft->failure == 0)
    draft->failure = errno;
}

void
plt_draft_write (PltDraft *draft, const void *bytes, size_t n_bytes)
{
  if (n_bytes > 0)
    keep_failure (draft, fwrite_unlocked (bytes, 1, n_bytes, draft->stream) != n_bytes);
}

bool
plt_draft_commit (PltDraft *draft, GError **error)
{
  keep_failure (draft, fflush (draft->stream) != 0);

  /* Waiting for the disk matters only if a crash could cost the old contents. */
  if (g_file_test (draft->path, G_FILE_TEST_EXISTS))
    keep_failure (draft, g_fsync (fileno (draft->stream)) != 0);
  keep_failure (draft, fclose (g_steal_pointer (&draft->stream)) != 0);
  if (draft->failure == 0)
    keep_failure (draft, g_rename (draft->hidden_path, draft->path) != 0);
  if (draft->failure != 0)
    return plt_refuse_output (draft->path, g_strerror (draft->failure), error);

  g_clear_pointer (&draft->hidden_path, g_free);
  return true;
}

bool
plt_save_file (const char *path, const void *contents, size_t n_bytes, GError **error)
{
  g_autoptr (PltDraft) draft = plt_draft_new (path, error);

  if (draft == NULL)
    return false;
  plt_draft_write (draft, contents, n_bytes);
  return plt_draft_commit (draft, error);
}

bool
plt_save_result (GBytes *contents, const char *folder, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return contents == NULL
         || plt_save_file (path, g_bytes_get_data (contents, NULL), g_bytes_get_size (contents),
                           error);
}

bool
plt_make_folder (const char *path, GError **error)
{
  return g_mkdir_with_parents (path, 0777) == 0
         || plt_refuse_output (path, g_strerror (errno), error);
}
