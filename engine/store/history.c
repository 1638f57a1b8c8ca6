/* Every call makes a connection of its own, so threads share the file just as processes do, and a
 * long read holds nobody up. */
#include "store/history.h"

#include "error.h"
#include "io/save.h"
#include "store/chunks.h"
#include "store/locks.h"
#include "store/records.h"
#include "store/schema.h"

#include <errno.h>
#include <glib/gi18n.h>

struct PltHistory
{
  char *path;
  PltLocks locks;
  PltDatabase anchor; /* Keeps the write-ahead log from being folded in after every call. */
  GMutex anchor_lock;
};

static char *
choose_path (const char *path)
{
  const char *wanted = path != NULL ? path : g_getenv ("PLATEAU_HISTORY");

  if (wanted == NULL || *wanted == '\0')
    return g_build_filename (g_get_user_data_dir (), "plateau", "history.db", NULL);

  /* Absolute, or SQLite would read a meaning into names such as ":memory:". */
  return g_canonicalize_filename (wanted, NULL);
}

/* Returns: (transfer full): the ids of runs that are not over and have no process. */
static GArray *
find_orphans (const PltHistory *history, PltDatabase *database)
{
  GArray *ids = g_array_new (false, false, sizeof (int64_t));
  g_autoptr (sqlite3_stmt) rows =
      plt_database_query (database,
                          "SELECT id FROM runs WHERE status IN ('queued', 'running')"
                          " AND (status = 'running' OR queue_position IS NULL)",
                          "");

  while (plt_database_next (database, rows))
    {
      const int64_t id = sqlite3_column_int64 (rows, 0);

      if (!plt_locks_is_held (&history->locks, id))
        g_array_append_val (ids, id);
    }
  return ids;
}

static PltDatabase
connect_and_tidy (const PltHistory *history)
{
  PltDatabase database = plt_database_open (history->path);
  g_autoptr (GArray) orphans = find_orphans (history, &database);

  /* The status is tested again, for a run that ended in good order meanwhile. */
  for (size_t i = 0; i < orphans->len; i++)
    plt_database_run (&database,
                      "UPDATE runs SET status = 'interrupted'"
                      " WHERE id = ? AND status IN ('queued', 'running')",
                      "i", g_array_index (orphans, int64_t, i));
  return database;
}

PltHistory *
plt_history_open (const char *path, GError **error)
{
  g_autofree char *chosen = choose_path (path);
  g_autofree char *folder = g_path_get_dirname (chosen);

  if (!plt_make_folder (folder, error))
    return NULL;

  g_autoptr (PltHistory) history = g_new0 (PltHistory, 1);
  history->path = g_steal_pointer (&chosen);
  history->anchor = plt_database_open (history->path);
  history->locks = plt_locks_open (history->path);

  /* SQLite does not wait its turn to change the journal mode. */
  plt_locks_take (&history->locks, PLT_SETUP_LOCK);
  plt_schema_prepare (&history->anchor);
  plt_locks_release (&history->locks, PLT_SETUP_LOCK);

  return plt_database_check (&history->anchor, error) ? g_steal_pointer (&history) : NULL;
}

void
plt_history_close (PltHistory *history)
{
  plt_database_close (&history->anchor);
  plt_locks_close (&history->locks);
  g_free (history->path);
  g_free (history);
}

const char *
plt_history_path (const PltHistory *history)
{
  return history->path;
}

/* Unless @must_outlast_power_cut, a commit does not wait for the disk; it survives a killed process
 * all the same. */
static PltDatabase
begin_writing (const PltHistory *history, bool must_outlast_power_cut)
{
  PltDatabase database = plt_database_open (history->path);

  if (!must_outlast_power_cut)
    plt_database_script (&database, "PRAGMA synchronous = NORMAL");
  plt_database_script (&database, "BEGIN IMMEDIATE");
  return database;
}

bool
plt_history_add (PltHistory *history, PltRecord *const *records, size_t n_records, GError **error)
{
  g_auto (PltDatabase) database = begin_writing (history, false);

  for (size_t i = 0; i < n_records; i++)
    {
      plt_records_insert (&database, records[i]);
      if (database.error == NULL && !plt_locks_take (&history->locks, records[i]->id))
        plt_database_fail (
            &database,
            _ ("the file that tells which runs are alive cannot be locked (%s). Choose a "
               "history in a writable folder on a local disk with --history."),
            g_strerror (errno));
    }
  plt_database_script (&database, "COMMIT");

  /* The ids will be given again. */
  for (size_t i = 0; database.error != NULL && i < n_records; i++)
    plt_locks_release (&history->locks, records[i]->id);
  return plt_database_check (&database, error);
}

bool
plt_history_set_waiting (PltHistory *history, const int64_t *ids, size_t n_ids, GError **error)
{
  g_auto (PltDatabase) database = begin_writing (history, false);

  for (size_t i = 0; i < n_ids; i++)
    plt_database_run (&database, "UPDATE runs SET queue_position = ? WHERE id = ?", "ii",
                      (int64_t) i, ids[i]);
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}

GPtrArray *
plt_history_claim_waiting (PltHistory *history, GError **error)
{
  /* As a writer, so that no run ends between being listed and being claimed. */
  g_auto (PltDatabase) database = begin_writing (history, false);
  g_autoptr (GPtrArray) records = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_record_free);
  g_autoptr (sqlite3_stmt) rows = plt_database_query (
      &database,
      "SELECT id FROM runs WHERE status = 'queued' AND queue_position IS NOT NULL"
      " ORDER BY queue_position, id",
      "");

  while (plt_database_next (&database, rows))
    {
      const int64_t id = sqlite3_column_int64 (rows, 0);

      if (plt_locks_try (&history->locks, id))
        g_ptr_array_extend_and_steal (records, plt_records_read (&database, id, id));
    }
  return plt_database_check (&database, error) ? g_steal_pointer (&records) : NULL;
}

bool
plt_history_claim (PltHistory *history, int64_t id, GError **error)
{
  if (plt_locks_try (&history->locks, id))
    return true;
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, _ ("Run %jd is still going. Stop it first."),
               (intmax_t) id);
  return false;
}

void
plt_history_release (PltHistory *history, int64_t id)
{
  plt_locks_release (&history->locks, id);
}

bool
plt_history_save (PltHistory *history, PltUpdate *const *updates, size_t n_updates, GError **error)
{
  g_return_val_if_fail (n_updates > 0, false);

  const PltRecord *record = updates[n_updates - 1]->record;
  const bool is_over = plt_status_is_over (record->status);
  g_auto (PltDatabase) database = begin_writing (history, is_over);

  plt_chunks_write (&database, updates, n_updates);
  plt_records_update (&database, record);
  plt_database_script (&database, "COMMIT");
  if (is_over)
    plt_locks_release (&history->locks, record->id);
  return plt_database_check (&database, error);
}

bool
plt_history_annotate (PltHistory *history, const PltRecord *record, GError **error)
{
  g_auto (PltDatabase) database = plt_database_open (history->path);

  plt_database_run (&database, "UPDATE runs SET name = ?, notes = ?, starred = ? WHERE id = ?",
                    "ttii", record->name, record->notes, (int64_t) record->starred, record->id);
  return plt_database_check (&database, error);
}

int64_t
plt_history_edition (PltHistory *history)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&history->anchor_lock);

  g_clear_error (&history->anchor.error);
  return plt_database_int (&history->anchor, "PRAGMA data_version", "");
}

GPtrArray *
plt_history_list (PltHistory *history, GError **error)
{
  g_auto (PltDatabase) database = connect_and_tidy (history);

  plt_database_script (&database, "BEGIN");

  g_autoptr (GPtrArray) records = plt_records_read (&database, 0, INT64_MAX);
  return plt_database_check (&database, error) ? g_steal_pointer (&records) : NULL;
}

/* Returns: (transfer full): the record, or NULL with @error set. */
static PltRecord *
read_record (PltDatabase *database, int64_t id, GError **error)
{
  g_autoptr (GPtrArray) records = plt_records_read (database, id, id);

  if (!plt_database_check (database, error))
    return NULL;
  if (records->len > 0)
    return g_ptr_array_steal_index (records, 0);
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("The history has no run %jd. “plateau-cli runs” lists those that it has."),
               (intmax_t) id);
  return NULL;
}

PltRun *
plt_history_load (PltHistory *history, int64_t id, GError **error)
{
  g_auto (PltDatabase) database = connect_and_tidy (history);

  plt_database_script (&database, "BEGIN");

  g_autoptr (PltRecord) record = read_record (&database, id, error);
  if (record == NULL)
    return NULL;

  g_autoptr (PltRun) run = plt_run_new (record);
  plt_chunks_read (&database, run);
  return plt_database_check (&database, error) ? g_steal_pointer (&run) : NULL;
}

static bool
check_is_over (PltHistory *history, PltDatabase *database, int64_t id, GError **error)
{
  g_autoptr (PltRecord) record = read_record (database, id, error);

  if (record == NULL || !plt_history_claim (history, id, error))
    return false;
  plt_history_release (history, id);
  return true;
}

bool
plt_history_delete (PltHistory *history, const int64_t *ids, size_t n_ids, GError **error)
{
  g_auto (PltDatabase) database = begin_writing (history, true);

  for (size_t i = 0; i < n_ids; i++)
    if (!check_is_over (history, &database, ids[i], error))
      return false;
  for (size_t i = 0; i < n_ids; i++)
    plt_database_run (&database, "DELETE FROM runs WHERE id = ?", "i", ids[i]);
  plt_database_script (&database,
                       "PRAGMA incremental_vacuum; COMMIT; PRAGMA wal_checkpoint (PASSIVE)");
  return plt_database_check (&database, error);
}
