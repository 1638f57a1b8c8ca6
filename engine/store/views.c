/* How the window last showed each run and sweep. The history does not look inside the text. */
#include "store/history-private.h"

bool
plt_history_save_view (PltHistory *history, int64_t id, const char *state, GError **error)
{
  if (!plt_history_check_entered (history, id, error))
    return false;

  g_auto (PltDatabase) database = plt_history_begin_writing (history);
  plt_database_run (&database, "REPLACE INTO views SELECT id, ? FROM runs WHERE id = ?", "ti",
                    state, id);
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}

char *
plt_history_load_view (PltHistory *history, int64_t id)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);
  g_autoptr (sqlite3_stmt) row =
      plt_database_query (&database, "SELECT state FROM views WHERE run = ?", "i", id);

  return plt_database_next (&database, row) ? g_strdup (plt_column_text (row, 0)) : NULL;
}

bool
plt_history_save_sweep_view (PltHistory *history, const char *sweep, const char *state,
                             GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_writing (history);

  plt_database_run (&database,
                    "REPLACE INTO sweep_views SELECT ?1, ?2 FROM runs"
                    " WHERE sweep = ?1 OR uuid = ?1 LIMIT 1",
                    "tt", sweep, state);
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}

char *
plt_history_load_sweep_view (PltHistory *history, const char *sweep)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);
  g_autoptr (sqlite3_stmt) row =
      plt_database_query (&database, "SELECT state FROM sweep_views WHERE sweep = ?", "t", sweep);

  return plt_database_next (&database, row) ? g_strdup (plt_column_text (row, 0)) : NULL;
}
