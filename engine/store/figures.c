/* A row's lineage has a random word for each time that it was saved, oldest first. So of two copies
 * in different histories, one descends from the other if the other's lineage starts its own. */
#include "store/figures.h"

#include "store/history-private.h"

#include <glib/gi18n.h>

#define NEW_WORD "lower(hex(randomblob(6)))"
#define UUID_PATTERN "[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}"

typedef struct
{
  PltKept kept;
  char *lineage;
} Row;

static void
free_row (void *data)
{
  Row *row = data;

  g_free (row->kept.name);
  g_free (row->kept.json);
  g_free (row->lineage);
  g_free (row);
}

GPtrArray *
plt_history_list_kept (PltHistory *history, PltKeptKind kind, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);
  g_autoptr (sqlite3_stmt) rows = plt_database_query (
      &database,
      kind == PLT_KEPT_FIGURE
          ? "SELECT id, name, recipe, edited_us, lineage FROM figures ORDER BY id"
          : "SELECT id, name, style, edited_us, lineage FROM styles ORDER BY id",
      "");
  g_autoptr (GPtrArray) list = g_ptr_array_new_with_free_func (free_row);

  while (plt_database_next (&database, rows))
    {
      const Row row = {
        { sqlite3_column_int64 (rows, 0), g_utf8_make_valid (plt_column_text (rows, 1) ?: "", -1),
          g_utf8_make_valid (plt_column_text (rows, 2) ?: "", -1), sqlite3_column_int64 (rows, 3) },
        g_strdup (plt_column_text (rows, 4) ?: "")
      };

      g_ptr_array_add (list, g_memdup2 (&row, sizeof row));
    }
  return plt_database_check (&database, error) ? g_steal_pointer (&list) : NULL;
}

bool
plt_history_keep_figure (PltHistory *history, int64_t *id, const char *name, const char *json,
                         GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_writing (history);
  int64_t kept_id = plt_database_int (&database, "SELECT id FROM figures WHERE id = ?", "i", *id);

  if (kept_id != 0)
    plt_database_run (&database,
                      "UPDATE figures SET name = ?1, recipe = ?2, edited_us = ?3,"
                      "  lineage = lineage || " NEW_WORD
                      " WHERE id = ?4 AND (name, recipe) != (?1, ?2)",
                      "ttii", name, json, g_get_real_time (), kept_id);
  else
    {
      plt_database_run (&database, "INSERT INTO figures VALUES (NULL, ?, ?, ?, " NEW_WORD ")",
                        "tti", name, json, g_get_real_time ());
      kept_id = plt_database_int (&database, "SELECT last_insert_rowid()", "");
    }
  plt_database_script (&database, "COMMIT");
  if (!plt_database_check (&database, error))
    return false;
  *id = kept_id;
  return true;
}

bool
plt_history_keep_style (PltHistory *history, const char *name, const char *json, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_writing (history);

  plt_database_run (&database,
                    "INSERT INTO styles VALUES (NULL, ?1, ?2, ?3, " NEW_WORD
                    ") ON CONFLICT (name) DO"
                    "  UPDATE SET style = ?2, edited_us = ?3, lineage = lineage || " NEW_WORD
                    "  WHERE style != ?2",
                    "tti", name, json, g_get_real_time ());
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}

bool
plt_history_forget_kept (PltHistory *history, PltKeptKind kind, int64_t id, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_writing (history);

  plt_database_run (&database,
                    kind == PLT_KEPT_FIGURE ? "DELETE FROM figures WHERE id = ?"
                                            : "DELETE FROM styles WHERE id = ?",
                    "i", id);
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}

int64_t
plt_history_find_run (PltHistory *history, const char *uuid)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);

  return plt_database_int (&database, "SELECT id FROM runs WHERE uuid = lower(?)", "t", uuid);
}

char *
plt_history_find_uuid (PltHistory *history, int64_t id)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);
  g_autoptr (sqlite3_stmt) row =
      plt_database_query (&database, "SELECT uuid FROM runs WHERE id = ?", "i", id);

  return plt_database_next (&database, row) ? g_strdup (plt_column_text (row, 0)) : NULL;
}

char *
plt_history_describe_figures_of (PltHistory *history, const int64_t *ids, size_t n_ids)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);
  g_autoptr (GHashTable) named = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GString) list = g_string_new (NULL);

  for (size_t i = 0; i < n_ids; i++)
    {
      g_autoptr (sqlite3_stmt) rows = plt_database_query (
          &database,
          "SELECT figures.id, figures.name FROM figures, runs"
          "  WHERE runs.id = ? AND instr(recipe, runs.uuid) ORDER BY figures.id",
          "i", ids[i]);

      while (plt_database_next (&database, rows))
        {
          const int64_t id = sqlite3_column_int64 (rows, 0);

          if (g_hash_table_add (named, g_memdup2 (&id, sizeof id)))
            g_string_append_printf (list, _ ("%s“%s”"), list->len > 0 ? ", " : "",
                                    plt_column_text (rows, 1) ?: "");
        }
    }

  const guint n_figures = g_hash_table_size (named);
  if (n_figures == 0)
    return NULL;
  return g_strdup_printf (
      n_ids == 1
          ? ngettext ("The figure %s uses this run, and cannot be drawn without it.",
                      "The figures %s use this run, and cannot be drawn without it.", n_figures)
          : ngettext ("The figure %s uses some of these runs, and cannot be drawn without them.",
                      "The figures %s use some of these runs, and cannot be drawn without them.",
                      n_figures),
      list->str);
}

typedef struct
{
  PltHistory *home, *other;
  GHashTable *new_ids;
} Import;

/* A run may have another UUID here: it forked, or the same result was here already. */
static gboolean
redirect_run (const GMatchInfo *match, GString *json, void *data)
{
  const Import *import = data;
  g_autofree char *uuid = g_match_info_fetch (match, 0);
  const int64_t other_id = plt_history_find_run (import->other, uuid);
  const int64_t *id = g_hash_table_lookup (import->new_ids, &other_id);
  g_autofree char *here = id != NULL ? plt_history_find_uuid (import->home, *id) : NULL;

  g_string_append (json, here ?: uuid);
  return false;
}

/* Returns: (transfer full): @name, or a name like it that no row of @kind has. */
static char *
find_free_name (PltDatabase *database, PltKeptKind kind, const char *name)
{
  const char *sql = kind == PLT_KEPT_FIGURE ? "SELECT count(*) FROM figures WHERE name = ?"
                                            : "SELECT count(*) FROM styles WHERE name = ?";
  char *unused = g_strdup (name);

  for (size_t number = 2; plt_database_int (database, sql, "t", unused) > 0; number++)
    {
      g_free (unused);
      unused = g_strdup_printf ("%s-%zu", name, number);
    }
  return unused;
}

/* Returns: whether it changed anything. */
static bool
merge_row (PltDatabase *database, PltKeptKind kind, const Row *row)
{
  static const struct
  {
    const char *count_known, *find_ancestor, *update, *insert;
  } statements[] = {
    [PLT_KEPT_FIGURE] = { "SELECT count(*) FROM figures WHERE instr(lineage, ?) = 1 OR (name, "
                          "recipe) = (?, ?)",
                          "SELECT id FROM figures WHERE instr(?, lineage) = 1",
                          "UPDATE figures SET recipe = ?2, edited_us = ?3, lineage = ?4, name = "
                          "iif(name GLOB ?1 || '-[0-9]*', name, ?1) WHERE id = ?5",
                          "INSERT INTO figures VALUES (NULL, ?, ?, ?, ?)" },
    [PLT_KEPT_STYLE] = { "SELECT count(*) FROM styles WHERE instr(lineage, ?) = 1 OR (name, style) "
                         "= (?, ?)",
                         "SELECT id FROM styles WHERE instr(?, lineage) = 1",
                         "UPDATE styles SET style = ?2, edited_us = ?3, lineage = ?4 WHERE id = ?5",
                         "INSERT INTO styles VALUES (NULL, ?, ?, ?, ?)" },
  };
  const PltKept *kept = &row->kept;

  if (plt_database_int (database, statements[kind].count_known, "ttt", row->lineage, kept->name,
                        kept->json)
      > 0)
    return false;

  const int64_t ancestor =
      plt_database_int (database, statements[kind].find_ancestor, "t", row->lineage);
  g_autofree char *name = find_free_name (database, kind, kept->name);
  if (ancestor != 0)
    plt_database_run (database, statements[kind].update, "ttiti", kept->name, kept->json,
                      kept->edited_us, row->lineage, ancestor);
  else
    plt_database_run (database, statements[kind].insert, "ttit", name, kept->json, kept->edited_us,
                      row->lineage);
  return true;
}

bool
plt_import_kept (PltHistory *home, PltHistory *other, GHashTable *new_ids, size_t *n_changed,
                 GError **error)
{
  g_autoptr (GPtrArray) figures = plt_history_list_kept (other, PLT_KEPT_FIGURE, error);
  g_autoptr (GPtrArray) styles =
      figures != NULL ? plt_history_list_kept (other, PLT_KEPT_STYLE, error) : NULL;
  g_autoptr (GRegex) uuids = g_regex_new (UUID_PATTERN, 0, 0, NULL);

  *n_changed = 0;
  if (styles == NULL)
    return false;
  if (figures->len + styles->len == 0)
    return true;
  for (size_t i = 0; i < figures->len; i++)
    {
      PltKept *figure = figures->pdata[i];
      g_autofree char *theirs = figure->json;

      figure->json = g_regex_replace_eval (uuids, theirs, -1, 0, 0, redirect_run,
                                           &(Import){ home, other, new_ids }, NULL);
    }

  g_auto (PltDatabase) database = plt_history_begin_writing (home);
  for (size_t i = 0; i < figures->len; i++)
    *n_changed += merge_row (&database, PLT_KEPT_FIGURE, figures->pdata[i]);
  for (size_t i = 0; i < styles->len; i++)
    *n_changed += merge_row (&database, PLT_KEPT_STYLE, styles->pdata[i]);
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}
