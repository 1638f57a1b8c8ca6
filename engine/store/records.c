#include "store/records.h"

#include "store/schema.h"

#include <math.h>

void
plt_records_insert (PltDatabase *database, const PltRecord *record)
{
  plt_database_run (database,
                    "INSERT INTO runs (id, sweep, uuid, kind, created_us, version, name, status,"
                    " origin, continued_as) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    "itttittttt", record->id, record->sweep, record->uuid, record->kind->key,
                    record->created_us, record->version, record->name,
                    plt_status_key (record->status), record->origin, record->continued_as);
  plt_records_update (database, record);
}

/* Defaults are stored too, since a later version may have others. */
static void
write_parameters (PltDatabase *database, const PltRecord *record)
{
  plt_database_run (database, "DELETE FROM parameters WHERE run = ?", "i", record->id);
  for (size_t i = 0; i < plt_params_count (record->params); i++)
    {
      const char *key = plt_params_nth (record->params, i)->key;
      const char *text = plt_params_text (record->params, key);

      if (text != NULL)
        plt_database_run (database, "INSERT INTO parameters VALUES (?, ?, ?, ?)", "itti",
                          record->id, key, text,
                          (int64_t) plt_params_is_given (record->params, key));
    }
}

#define INPUTS_OF_RUNS(table, is_implied)                                                          \
  "SELECT run, path, sha256, n_bytes, " is_implied " FROM " table                                  \
  " WHERE run BETWEEN ? AND ? ORDER BY run, position"

/* Whether the rows that @sql gives are the record's inputs from @first up to @end. */
static bool
has_inputs (PltDatabase *database, const char *sql, const PltRecord *record, size_t first,
            size_t end)
{
  g_autoptr (sqlite3_stmt) rows = plt_database_query (database, sql, "ii", record->id, record->id);

  for (size_t i = first; i < end; i++)
    {
      const PltInput *input = &g_array_index (record->inputs, PltInput, i);

      if (!plt_database_next (database, rows)
          || g_strcmp0 (plt_column_text (rows, 1), input->path) != 0
          || g_strcmp0 (plt_column_text (rows, 2), input->sha256) != 0)
        return false;
    }
  return !plt_database_next (database, rows);
}

/* There may be thousands, which seldom change, and others wait while they are written. */
static void
write_inputs (PltDatabase *database, const PltRecord *record)
{
  const size_t n_named = plt_record_count_named (record), n_inputs = record->inputs->len;

  if (has_inputs (database, INPUTS_OF_RUNS ("inputs", "0"), record, 0, n_named)
      && has_inputs (database, INPUTS_OF_RUNS ("implied_inputs", "1"), record, n_named, n_inputs))
    return;
  plt_database_run (database, "DELETE FROM inputs WHERE run = ?", "i", record->id);
  plt_database_run (database, "DELETE FROM implied_inputs WHERE run = ?", "i", record->id);
  for (size_t i = 0; i < n_inputs; i++)
    {
      const PltInput *input = &g_array_index (record->inputs, PltInput, i);

      plt_database_run (database,
                        input->is_implied ? "INSERT INTO implied_inputs VALUES (?, ?, ?, ?, ?)"
                                          : "INSERT INTO inputs VALUES (?, ?, ?, ?, ?)",
                        "iitti", record->id, (int64_t) i, input->path, input->sha256,
                        input->n_bytes);
    }
}

/* Adding up the chunks of every run would make a listing slow. */
void
plt_records_measure (PltDatabase *database, const PltRecord *record)
{
  plt_database_run (database,
                    "UPDATE runs SET n_bytes = iif(?, " PLT_SIZE_OF_CHUNKS ", NULL) WHERE id = ?",
                    "ii", (int64_t) plt_status_is_over (record->status), record->id);
}

void
plt_records_update (PltDatabase *database, const PltRecord *record)
{
  plt_database_run (
      database,
      "UPDATE runs SET status = ?, device = ?, device_model = ?, data_description = ?,"
      " ending = ?, verdict = ?, has_warnings = ?, error_code = ?, read_seconds = ?,"
      " compute_seconds = ?, total_seconds = ?, has_all_inputs = ?, lineage = ?, host = ?,"
      " stored_us = ?, columns = ? WHERE id = ?",
      "ttttttiidddittiti", plt_status_key (record->status), record->device, record->device_model,
      record->data_description, record->ending, record->verdict, (int64_t) record->has_warnings,
      (int64_t) record->error_code, record->read_seconds, record->compute_seconds,
      record->total_seconds, (int64_t) record->has_all_inputs, record->lineage, g_get_host_name (),
      g_get_real_time (), record->columns, record->id);
  plt_records_measure (database, record);
  write_parameters (database, record);
  write_inputs (database, record);

  for (int64_t i = 0; i < record->metrics->len; i++)
    plt_database_run (database, "REPLACE INTO metrics VALUES (?, ?, ?)", "itd", record->id,
                      record->kind->metrics[i].key, g_array_index (record->metrics, double, i));
  plt_database_run (database, "DELETE FROM notices WHERE run = ?", "i", record->id);
  for (int64_t i = 0; i < record->notices->len; i++)
    plt_database_run (database, "INSERT INTO notices VALUES (?, ?, ?)", "iit", record->id, i,
                      g_ptr_array_index (record->notices, i));
}

static PltStatus
parse_status (const char *key)
{
  for (PltStatus status = 0; status < PLT_N_STATUSES; status++)
    if (g_str_equal (plt_status_key (status), key))
      return status;
  return PLT_STATUS_INTERRUPTED;
}

static PltRecord *
record_from_row (const PltKind *kind, sqlite3_stmt *row)
{
  PltRecord *record = plt_record_new_blank (kind);
  int32_t column = 1;

  record->id = sqlite3_column_int64 (row, column++);
  record->uuid = g_strdup (plt_column_text (row, column++));
  record->sweep = g_strdup (plt_column_text (row, column++));
  record->created_us = sqlite3_column_int64 (row, column++);
  record->version = g_strdup (plt_column_text (row, column++));
  record->name = g_strdup (plt_column_text (row, column++));
  record->notes = g_strdup (plt_column_text (row, column++));
  record->starred = sqlite3_column_int (row, column++) != 0;
  record->status = parse_status (plt_column_text (row, column++));
  record->device = g_strdup (plt_column_text (row, column++));
  record->device_model = g_strdup (plt_column_text (row, column++));
  record->data_description = g_strdup (plt_column_text (row, column++));
  record->ending = g_strdup (plt_column_text (row, column++));
  record->verdict = g_strdup (plt_column_text (row, column++));
  record->has_warnings = sqlite3_column_int (row, column++) != 0;
  record->error_code = sqlite3_column_int (row, column++);
  record->read_seconds = sqlite3_column_double (row, column++);
  record->compute_seconds = sqlite3_column_double (row, column++);
  record->total_seconds = sqlite3_column_double (row, column++);
  record->has_all_inputs = sqlite3_column_int (row, column++) != 0;
  record->lineage = g_strdup (plt_column_text (row, column++));
  record->columns = g_strdup (plt_column_text (row, column++));
  record->origin = g_strdup (plt_column_text (row, column++));
  record->continued_as = g_strdup (plt_column_text (row, column++));
  record->sweep_name = g_strdup (plt_column_text (row, column++));
  record->n_stored_bytes = sqlite3_column_int64 (row, column);
  return record;
}

static void
add_parameter (PltRecord *record, sqlite3_stmt *row)
{
  plt_params_restore (record->params, plt_column_text (row, 1), plt_column_text (row, 2),
                      sqlite3_column_int (row, 3) != 0);
}

static void
add_metric (PltRecord *record, sqlite3_stmt *row)
{
  const bool is_null = sqlite3_column_type (row, 2) == SQLITE_NULL;

  plt_record_set_metric (record, plt_column_text (row, 1),
                         is_null ? NAN : sqlite3_column_double (row, 2));
}

static void
add_input (PltRecord *record, sqlite3_stmt *row)
{
  const PltInput input = { g_strdup (plt_column_text (row, 1)), g_strdup (plt_column_text (row, 2)),
                           sqlite3_column_int64 (row, 3), sqlite3_column_int (row, 4) != 0 };

  g_array_append_val (record->inputs, input);
}

static void
add_notice (PltRecord *record, sqlite3_stmt *row)
{
  g_ptr_array_add (record->notices, g_strdup (plt_column_text (row, 1)));
}

static void
add_tag (PltRecord *record, sqlite3_stmt *row)
{
  plt_record_set_tag (record, plt_column_text (row, 1), true);
}

static void
add_alias (PltRecord *record, sqlite3_stmt *row)
{
  plt_record_set_alias (record, plt_column_text (row, 1), plt_column_text (row, 2));
}

/* One query a table, however many runs there are. */
static const struct
{
  const char *sql;
  void (*add) (PltRecord *record, sqlite3_stmt *row);
} details[] = {
  { "SELECT run, key, value, given FROM parameters WHERE run BETWEEN ? AND ?", add_parameter },
  { "SELECT run, key, value FROM metrics WHERE run BETWEEN ? AND ?", add_metric },
  { INPUTS_OF_RUNS ("inputs", "0"), add_input },
  { INPUTS_OF_RUNS ("implied_inputs", "1"), add_input },
  { "SELECT run, text FROM notices WHERE run BETWEEN ? AND ? ORDER BY run, position", add_notice },
  { "SELECT run, tag FROM tags WHERE run BETWEEN ? AND ?", add_tag },
  { "SELECT run, key, name FROM aliases WHERE run BETWEEN ? AND ? ORDER BY run, position",
    add_alias },
};

GPtrArray *
plt_records_read (PltDatabase *database, int64_t first_id, int64_t last_id)
{
  GPtrArray *records = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_record_free);
  g_autoptr (GHashTable) by_id = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (sqlite3_stmt) runs = plt_database_query (
      database,
      "SELECT kind, id, uuid, sweep, created_us, version, name, notes, starred, status, device,"
      " device_model, data_description, ending, verdict, has_warnings, error_code, read_seconds,"
      " compute_seconds, total_seconds, has_all_inputs, lineage, columns, origin, continued_as,"
      " sweep_name, ifnull(n_bytes, " PLT_SIZE_OF_CHUNKS ") FROM runs"
      " WHERE id BETWEEN ? AND ? ORDER BY id DESC",
      "ii", first_id, last_id);

  while (plt_database_next (database, runs))
    {
      /* A later version may know more kinds. */
      const PltKind *kind = plt_kind_find (plt_column_text (runs, 0));
      PltRecord *record = kind != NULL ? record_from_row (kind, runs) : NULL;

      if (record == NULL)
        continue;
      g_ptr_array_add (records, record);
      g_hash_table_insert (by_id, &record->id, record);
    }

  for (size_t i = 0; i < G_N_ELEMENTS (details); i++)
    {
      g_autoptr (sqlite3_stmt) rows =
          plt_database_query (database, details[i].sql, "ii", first_id, last_id);

      while (plt_database_next (database, rows))
        {
          const int64_t id = sqlite3_column_int64 (rows, 0);
          PltRecord *record = g_hash_table_lookup (by_id, &id);

          if (record != NULL)
            details[i].add (record, rows);
        }
    }
  return records;
}
