#include "store/snapshot.h"

#include "base/history-location.h"
#include "store/schema.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

#define JOURNAL_VERSION_OFFSET 19 /* In SQLite's header; the value 2 means a write-ahead log. */

/* Beyond 256 MiB, SQLite moves the copy to a scratch file that only its owner can read. */
#define KEEP_IN_MEMORY "PRAGMA cache_size = -262144; PRAGMA journal_mode = MEMORY"

/* A query would make the log's files, so this looks at the header. */
static bool
uses_log (const char *path)
{
  g_auto (PltDatabase) database = plt_database_open_to_read (path, "");
  sqlite3_file *file = NULL;
  uint8_t version = 0;

  if (database.error == NULL
      && sqlite3_file_control (database.handle, "main", SQLITE_FCNTL_FILE_POINTER, &file)
             == SQLITE_OK)
    file->pMethods->xRead (file, &version, 1, JOURNAL_VERSION_OFFSET);
  return version == 2;
}

bool
plt_snapshot_is_needless (const char *path)
{
  if (uses_log (path))
    return false;

  g_auto (PltDatabase) database = plt_database_open_to_read (path, "");
  return plt_schema_is_current (&database);
}

static PltDatabase
open_empty (const char *path)
{
  PltDatabase copy = plt_database_open ("");

  copy.path = path;
  plt_database_script (&copy, KEEP_IN_MEMORY);
  return copy;
}

static void
copy_directly (PltDatabase *copy)
{
  g_autofree char *log = plt_location_beside (copy->path, "-wal");
  GStatBuf file;
  const bool is_all_in_file =
      uses_log (copy->path) && (g_stat (log, &file) != 0 || file.st_size == 0);
  g_auto (PltDatabase) source =
      plt_database_open_to_read (copy->path, is_all_in_file ? "immutable=1" : "readonly_shm=1");

  plt_database_copy (copy, &source);
}

static void
copy_file (PltDatabase *copy, const char *suffix, const char *scratch_path)
{
  g_autofree char *from_path = plt_location_beside (copy->path, suffix);
  g_autofree char *to_path = g_strconcat (scratch_path, suffix, NULL);
  g_autoptr (GFile) from = g_file_new_for_path (from_path);
  g_autoptr (GFile) to = g_file_new_for_path (to_path);
  g_autoptr (GError) error = NULL;

  if (g_file_test (from_path, G_FILE_TEST_EXISTS)
      && !g_file_copy (from, to, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL, &error))
    plt_database_fail_as_unusable (copy, error->message);
}

/* SQLite has to write in order to play a journal, or a log without its index, and has to lock in
 * order to read. So it does these to copies of the files, in a private folder. */
static void
copy_through_scratch (PltDatabase *copy)
{
  static const char *const suffixes[] = { "", "-journal", "-wal" };
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = g_dir_make_tmp ("plateau-XXXXXX", &error);

  if (folder == NULL)
    {
      plt_database_fail_as_unusable (copy, error->message);
      return;
    }

  g_autofree char *path = g_build_filename (folder, "history.db", NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (suffixes); i++)
    copy_file (copy, suffixes[i], path);

  PltDatabase source = plt_database_open (path);
  source.path = copy->path;
  plt_database_copy (copy, &source);
  plt_database_close (&source);

  for (size_t i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *file = g_strconcat (path, suffixes[i], NULL);

      g_unlink (file);
    }
  g_rmdir (folder);
}

PltDatabase
plt_snapshot_open (const char *path)
{
  PltDatabase copy = open_empty (path);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    copy_directly (&copy);
  if (copy.error != NULL && !copy.is_refused)
    {
      plt_database_close (&copy);
      copy = open_empty (path);
      copy_through_scratch (&copy);
    }
  plt_schema_migrate (&copy);
  return copy;
}
