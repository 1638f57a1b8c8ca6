/* Saves, lists, loads and deletes runs. */
#include "error.h"
#include "run/lineage.h"
#include "store/chunks.h"
#include "store/history-private.h"
#include "store/records.h"

#include <glib/gi18n.h>

/* Where locks fail to keep two processes off one run, their results must not be mixed. */
static void
check_continuity (PltDatabase *database, PltUpdate *const *updates, size_t n_updates)
{
  const PltRecord *record = updates[n_updates - 1]->record;

  for (size_t i = 0; i < n_updates; i++)
    if (updates[i]->starts_afresh)
      return;

  g_autoptr (sqlite3_stmt) row = plt_database_query (
      database, "SELECT lineage FROM runs WHERE id = ? AND lineage IS NOT NULL", "i", record->id);
  if (record->lineage != NULL && plt_database_next (database, row)
      && !plt_lineage_leads_to (plt_column_text (row, 0), record->lineage))
    plt_database_fail (database, _ ("another process has taken over run %jd."),
                       (intmax_t) record->id);
}

bool
plt_history_save (PltHistory *history, PltUpdate *const *updates, size_t n_updates, GError **error)
{
  g_return_val_if_fail (n_updates > 0, false);

  PltRecord *record = updates[n_updates - 1]->record;
  if (!plt_history_enter_late (history, record, error))
    return false;

  g_auto (PltDatabase) database = plt_history_begin_writing (history);
  check_continuity (&database, updates, n_updates);
  plt_chunks_write (&database, updates, n_updates);
  plt_records_update (&database, record);
  plt_database_script (&database, "COMMIT");
  if (plt_status_is_over (record->status))
    {
      /* For a file that still has a log, since Plateau 0.1 had it open. */
      if (database.error == NULL)
        sqlite3_wal_checkpoint (database.handle, NULL);
      plt_locks_release (&history->locks, record->id);
    }
  return plt_database_check (&database, error);
}

GPtrArray *
plt_history_list (PltHistory *history, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);
  g_autoptr (GPtrArray) records = plt_records_read (&database, 0, INT64_MAX);

  plt_history_mark_orphans (history, &database, records);
  return plt_database_check (&database, error) ? g_steal_pointer (&records) : NULL;
}

/* Returns: (transfer full): the record, or NULL with @error set. */
static PltRecord *
read_record (PltHistory *history, PltDatabase *database, int64_t id, GError **error)
{
  g_autoptr (GPtrArray) records = plt_records_read (database, id, id);

  plt_history_mark_orphans (history, database, records);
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
  if (!plt_history_check_entered (history, id, error))
    return NULL;

  g_auto (PltDatabase) database = plt_history_begin_reading (history);
  g_autoptr (PltRecord) record = read_record (history, &database, id, error);
  if (record == NULL)
    return NULL;

  g_autoptr (PltRun) run = plt_run_new (record);
  plt_chunks_read (&database, run);
  return plt_database_check (&database, error) ? g_steal_pointer (&run) : NULL;
}

bool
plt_history_delete (PltHistory *history, const int64_t *ids, size_t n_ids, GError **error)
{
  g_autoptr (GArray) stored = g_array_new (false, false, sizeof (int64_t));

  for (size_t i = 0; i < n_ids; i++)
    if (plt_history_check_entered (history, ids[i], NULL))
      g_array_append_val (stored, ids[i]);
  if (stored->len == 0)
    return true;

  g_auto (PltDatabase) database = plt_history_begin_writing (history);
  for (size_t i = 0; i < stored->len; i++)
    {
      g_autoptr (PltRecord) record =
          read_record (history, &database, g_array_index (stored, int64_t, i), error);

      if (record == NULL || !plt_history_check_idle (history, &database, record->id, error))
        return false;
    }
  for (size_t i = 0; i < stored->len; i++)
    plt_database_run (&database, "DELETE FROM runs WHERE id = ?", "i",
                      g_array_index (stored, int64_t, i));
  plt_database_script (&database, "DELETE FROM sweep_views WHERE sweep NOT IN"
                                  " (SELECT sweep FROM runs WHERE sweep IS NOT NULL"
                                  " UNION ALL SELECT uuid FROM runs)");
  plt_database_script (&database, "PRAGMA incremental_vacuum; COMMIT");
  return plt_database_check (&database, error);
}
