/* Enters runs, and tells which are alive. A lock says so, but some cluster file systems show a lock
 * only on the machine that took it. So a run that another machine has just stored is alive too. */
#include "error.h"
#include "store/history-private.h"
#include "store/records.h"

#include <errno.h>
#include <glib/gi18n.h>

#define SILENCE_US (30 * G_TIME_SPAN_SECOND) /* A run is stored every 1 to 10 s. */
#define POLL_US (200 * G_TIME_SPAN_MILLISECOND)

/* Call with the reserved_lock held. A deleted run's id is never given again. */
static int64_t
first_free_id (const PltHistory *history, int64_t last_stored)
{
  return MAX (last_stored, history->last_reserved) + 1;
}

static int64_t
read_last_id (PltDatabase *database)
{
  return plt_database_int (database, "SELECT seq FROM sqlite_sequence WHERE name = 'runs'", "");
}

/* Commits. The records have their ids. */
static bool
enter (PltHistory *history, PltDatabase *database, PltRecord *const *records, size_t n_records,
       GError **error)
{
  size_t n_locked = 0;

  for (size_t i = 0; i < n_records && database->error == NULL; i++)
    {
      plt_records_insert (database, records[i]);
      if (database->error == NULL && plt_locks_take (&history->locks, records[i]->id))
        n_locked++;
      else
        plt_database_fail (
            database,
            _ ("the file that tells which runs are alive cannot be locked (%s). Choose a "
               "history in a writable folder on a local disk with ⟦--history⟧."),
            g_strerror (errno));
    }
  plt_database_script (database, "COMMIT");

  for (size_t i = 0; database->error != NULL && i < n_locked; i++)
    plt_locks_release (&history->locks, records[i]->id);
  return plt_database_check (database, error);
}

void
plt_history_give_ids (PltHistory *history, PltDatabase *database, PltRecord *const *records,
                      size_t n_records)
{
  const int64_t last_id = read_last_id (database);

  pthread_mutex_lock (&history->reserved_lock);
  for (size_t i = 0; i < n_records; i++)
    records[i]->id = first_free_id (history, last_id) + (int64_t) i;
  pthread_mutex_unlock (&history->reserved_lock);
}

bool
plt_history_add (PltHistory *history, PltRecord *const *records, size_t n_records, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_writing (history);

  plt_history_give_ids (history, &database, records, n_records);
  return enter (history, &database, records, n_records, error);
}

int64_t
plt_history_next_id (PltHistory *history)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);
  PltRecord *next = &(PltRecord){ 0 };

  plt_history_give_ids (history, &database, &next, 1);
  return next->id;
}

void
plt_history_reserve (PltHistory *history, PltRecord *record, const GError *reason)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);
  const int64_t last_id = read_last_id (&database);

  pthread_mutex_lock (&history->reserved_lock);
  record->id = history->last_reserved = first_free_id (history, last_id);
  g_hash_table_insert (history->reserved, g_memdup2 (&record->id, sizeof record->id),
                       g_error_copy (reason));
  pthread_mutex_unlock (&history->reserved_lock);
}

bool
plt_history_check_entered (PltHistory *history, int64_t id, GError **error)
{
  pthread_mutex_lock (&history->reserved_lock);
  const GError *reason = g_hash_table_lookup (history->reserved, &id);
  if (reason != NULL)
    g_propagate_error (error, g_error_copy (reason));
  pthread_mutex_unlock (&history->reserved_lock);
  return reason == NULL;
}

bool
plt_history_enter_late (PltHistory *history, PltRecord *record, GError **error)
{
  if (plt_history_check_entered (history, record->id, NULL))
    return true;

  /* As running, since it has no results there yet. */
  g_autoptr (PltRecord) stub = plt_record_copy (record);
  g_auto (PltDatabase) database = plt_history_begin_writing (history);

  stub->status = PLT_STATUS_RUNNING;
  g_clear_pointer (&stub->lineage, g_free);
  if (!enter (history, &database, &stub, 1, NULL))
    return plt_history_check_entered (history, record->id, error);
  pthread_mutex_lock (&history->reserved_lock);
  g_hash_table_remove (history->reserved, &record->id);
  pthread_mutex_unlock (&history->reserved_lock);
  return true;
}

bool
plt_history_set_waiting (PltHistory *history, const int64_t *ids, size_t n_ids, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_writing (history);

  for (size_t i = 0; i < n_ids; i++)
    if (plt_history_check_entered (history, ids[i], NULL))
      plt_database_run (&database, "UPDATE runs SET queue_position = ? WHERE id = ?", "ii",
                        (int64_t) i, ids[i]);
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}

/* Returns: when another machine last stored the run, if that was just now; or else 0. */
static int64_t
read_remote_sign_of_life (PltDatabase *database, int64_t id)
{
  return plt_database_int (database,
                           "SELECT stored_us FROM runs WHERE id = ? AND host != ?"
                           " AND status IN ('queued', 'running') AND abs(stored_us - ?) < ?",
                           "itii", id, g_get_host_name (), g_get_real_time (),
                           (int64_t) SILENCE_US);
}

GPtrArray *
plt_history_claim_waiting (PltHistory *history, GError **error)
{
  /* No writer can commit meanwhile, so no run ends between being listed and being claimed. */
  g_auto (PltDatabase) database = plt_history_begin_reading (history);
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

static bool
refuse_as_alive (int64_t id, GError **error)
{
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, _ ("Run %jd is still going. Stop it first."),
               (intmax_t) id);
  return false;
}

bool
plt_history_claim (PltHistory *history, int64_t id, GError **error)
{
  if (history->write_error != NULL)
    {
      g_propagate_error (error, g_error_copy (history->write_error));
      return false;
    }
  if (!plt_history_check_entered (history, id, error))
    return false;
  if (history->locks.holding_fd >= 0)
    return plt_locks_try (&history->locks, id) || refuse_as_alive (id, error);

  g_auto (PltDatabase) unlockable = { .path = history->path };
  plt_database_fail_as_unusable (&unlockable, _ ("its file of locks cannot be written"));
  return plt_database_check (&unlockable, error);
}

static int64_t
look_for_remote_sign_of_life (PltHistory *history, int64_t id)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);

  return read_remote_sign_of_life (&database, id);
}

bool
plt_history_confirm_claim (PltHistory *history, int64_t id, GCancellable *cancellable,
                           GError **error)
{
  const int64_t first_us = look_for_remote_sign_of_life (history, id);

  for (int64_t last_us = first_us; last_us != 0;
       last_us = look_for_remote_sign_of_life (history, id))
    {
      if (last_us != first_us)
        return refuse_as_alive (id, error);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return false;
      g_usleep (POLL_US);
    }
  return true;
}

void
plt_history_release (PltHistory *history, int64_t id)
{
  plt_locks_release (&history->locks, id);
}

/* A history that came without its file of locks is a copy, in which nothing is alive. */
static bool
is_alive (PltHistory *history, PltDatabase *database, int64_t id)
{
  return plt_locks_exist (&history->locks)
         && (plt_locks_is_held (&history->locks, id)
             || read_remote_sign_of_life (database, id) != 0);
}

bool
plt_history_check_idle (PltHistory *history, PltDatabase *database, int64_t id, GError **error)
{
  return !is_alive (history, database, id) || refuse_as_alive (id, error);
}

void
plt_history_mark_orphans (PltHistory *history, PltDatabase *database, GPtrArray *records)
{
  for (size_t i = 0; i < records->len; i++)
    {
      PltRecord *record = g_ptr_array_index (records, i);

      if (plt_status_is_over (record->status) || is_alive (history, database, record->id))
        continue;
      if (record->status == PLT_STATUS_RUNNING
          || plt_database_int (database, "SELECT queue_position IS NULL FROM runs WHERE id = ?",
                               "i", record->id))
        record->status = PLT_STATUS_INTERRUPTED;
    }
}
