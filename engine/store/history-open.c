/* Opens a history for writing if it can be written, and else for reading. Every later call makes a
 * connection of its own, so threads share the file just as processes do. */
#include "base/history-location.h"
#include "store/history-private.h"
#include "store/schema.h"
#include "store/snapshot.h"

#include <errno.h>
#include <glib/gi18n.h>

static PltHistory *
history_new (const char *path)
{
  PltHistory *history = g_new (PltHistory, 1);

  *history = (PltHistory){
    .path = plt_location_choose (path),
    .locks = PLT_NO_LOCKS,
    .connection_lock = PTHREAD_MUTEX_INITIALIZER,
    .reserved_lock = PTHREAD_MUTEX_INITIALIZER,
    .reserved =
        g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, (GDestroyNotify) g_error_free),
  };
  history->connection.path = history->path;
  return history;
}

static void
open_to_write (PltHistory *history)
{
  if (!plt_location_prepare (history->path))
    {
      plt_database_fail_as_unusable (&history->connection, g_strerror (errno));
      return;
    }
  history->connection = plt_database_open (history->path);
  if (history->connection.error != NULL)
    return;
  history->locks = plt_locks_open (history->path, true);

  /* SQLite does not wait its turn to change the journal mode. */
  plt_locks_take (&history->locks, PLT_SETUP_LOCK);
  plt_schema_prepare (&history->connection);
  plt_locks_release (&history->locks, PLT_SETUP_LOCK);
}

/* The connection's error becomes the answer to every write. */
static void
open_to_read (PltHistory *history)
{
  history->write_error = g_steal_pointer (&history->connection.error);
  plt_database_close (&history->connection);
  plt_locks_close (&history->locks);
  history->locks = plt_locks_open (history->path, false);
  history->is_snapshot = !plt_snapshot_is_needless (history->path);
  history->connection = history->is_snapshot ? plt_snapshot_open (history->path)
                                             : plt_database_open_to_read (history->path, "");
}

/* In a folder that may not be entered, a history could pass for an absent one. */
static bool
is_readable_or_absent (const char *path)
{
  return access (path, R_OK) == 0 ? g_file_test (path, G_FILE_TEST_IS_REGULAR) : errno == ENOENT;
}

PltHistory *
plt_history_open (const char *path, GError **error)
{
  g_autoptr (PltHistory) history = history_new (path);

  open_to_write (history);
  if (history->connection.error != NULL && !history->connection.is_refused
      && is_readable_or_absent (history->path))
    open_to_read (history);
  if (!plt_database_check (&history->connection, error))
    return NULL;
  plt_location_make_private (history->path);
  return g_steal_pointer (&history);
}

PltHistory *
plt_history_open_to_read (const char *path, GError **error)
{
  g_autoptr (PltHistory) history = history_new (path);

  plt_database_fail (&history->connection, _ ("this history is open only for reading."));
  open_to_read (history);
  return plt_database_check (&history->connection, error) ? g_steal_pointer (&history) : NULL;
}

void
plt_history_close (PltHistory *history)
{
  plt_database_close (&history->connection);
  plt_locks_close (&history->locks);
  g_clear_error (&history->write_error);
  g_hash_table_unref (history->reserved);
  g_free (history->path);
  g_free (history);
}

const char *
plt_history_path (const PltHistory *history)
{
  return history->path;
}

PltDatabase
plt_history_begin_reading (PltHistory *history)
{
  PltDatabase database =
      history->is_snapshot ? plt_database_borrow (&history->connection, &history->connection_lock)
      : history->write_error != NULL ? plt_database_open_to_read (history->path, "")
                                     : plt_database_open (history->path);

  plt_database_script (&database, "BEGIN");
  return database;
}

PltDatabase
plt_history_begin_writing (PltHistory *history)
{
  if (history->write_error != NULL)
    return (PltDatabase){ .path = history->path, .error = g_error_copy (history->write_error) };

  /* A commit deletes the journal, so the folder is synced too. Up to 64 MiB of changes stay in
   * memory until then, which leaves the file whole, and open to readers, for as long as can be. */
  PltDatabase database = plt_database_open (history->path);
  plt_database_script (&database, "PRAGMA synchronous = EXTRA; PRAGMA cache_spill = -65536;"
                                  "PRAGMA secure_delete = FAST; BEGIN IMMEDIATE");
  return database;
}

int64_t
plt_history_edition (PltHistory *history)
{
  g_auto (PltDatabase) connection =
      plt_database_borrow (&history->connection, &history->connection_lock);

  return plt_database_int (&connection, "PRAGMA data_version", "");
}
