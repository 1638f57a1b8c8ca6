#include "store/import-references.h"

#include "store/history-private.h"

static void
redirect_links (PltDatabase *home, const GPtrArray *theirs, GHashTable *new_ids,
                int64_t first_new_id)
{
  static const char *const updates[] = {
    "UPDATE runs SET origin = (SELECT uuid FROM runs WHERE id = ?) WHERE id = ?",
    "UPDATE runs SET continued_as = (SELECT uuid FROM runs WHERE id = ?) WHERE id = ?",
  };
  g_autoptr (GHashTable) by_uuid = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t i = 0; i < theirs->len; i++)
    {
      const PltRecord *record = theirs->pdata[i];

      g_hash_table_insert (by_uuid, record->uuid, g_hash_table_lookup (new_ids, &record->id));
    }
  for (size_t i = 0; i < theirs->len; i++)
    {
      const PltRecord *record = theirs->pdata[i];
      const char *const links[] = { record->origin, record->continued_as };
      const int64_t *id = g_hash_table_lookup (new_ids, &record->id);

      for (size_t link = 0; id != NULL && *id >= first_new_id && link < G_N_ELEMENTS (links);
           link++)
        {
          const int64_t *target = g_hash_table_lookup (by_uuid, links[link] ?: "");

          if (target != NULL)
            plt_database_run (home, updates[link], "ii", *target, *id);
        }
    }
}

/* Returns: (transfer full): the first two columns of each row, one after the other. */
static GStrv
read_pairs (PltHistory *history, const char *sql, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);
  g_autoptr (sqlite3_stmt) rows = plt_database_query (&database, sql, "");
  g_autoptr (GStrvBuilder) pairs = g_strv_builder_new ();

  while (plt_database_next (&database, rows))
    g_strv_builder_add_many (pairs, plt_column_text (rows, 0) ?: "",
                             plt_column_text (rows, 1) ?: "", NULL);
  return plt_database_check (&database, error) ? g_strv_builder_end (pairs) : NULL;
}

bool
plt_import_references (PltHistory *home, PltHistory *other, const GPtrArray *theirs,
                       GHashTable *new_ids, int64_t first_new_id, GError **error)
{
  /* Read first, since the other history may be this one, whose writer would wait for the reader. */
  g_auto (GStrv) views = read_pairs (other, "SELECT run, state FROM views", error);
  g_auto (GStrv) sweep_views =
      views != NULL ? read_pairs (other, "SELECT sweep, state FROM sweep_views", error) : NULL;

  if (sweep_views == NULL)
    return false;

  g_auto (PltDatabase) database = plt_history_begin_writing (home);
  redirect_links (&database, theirs, new_ids, first_new_id);
  for (char **pair = views; *pair != NULL; pair += 2)
    {
      const int64_t other_id = g_ascii_strtoll (pair[0], NULL, 10);
      const int64_t *id = g_hash_table_lookup (new_ids, &other_id);

      if (id != NULL)
        plt_database_run (&database,
                          "INSERT OR IGNORE INTO views SELECT id, ? FROM runs WHERE id = ?", "ti",
                          pair[1], *id);
    }
  for (char **pair = sweep_views; *pair != NULL; pair += 2)
    plt_database_run (&database, "INSERT OR IGNORE INTO sweep_views VALUES (?, ?)", "tt", pair[0],
                      pair[1]);
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}
