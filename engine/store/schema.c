#include "store/schema.h"

#include <glib/gi18n.h>

#define APPLICATION_ID 0x506c7475 /* "Pltu" */

/* SQL for @text, @n times over. */
#define REPEAT(text, n) "replace(hex(zeroblob(" n ")), '00', '" text "')"

/* Gives MCMC tables of format 1 the names of the columns that they had then. Each name is followed
 * by a space, which becomes the NUL of chunks.c. It ends in a WHERE clause that may be added to. */
/* clang-format off */
#define NAME_MCMC_COLUMNS \
  "UPDATE chunks SET column_names = CAST(replace(CASE name"                                        \
  "  WHEN 'plan' THEN 'bucket lag_step max_lag ensemble required_ess '"                            \
  "  WHEN 'chains' THEN"                                                                           \
  "    'number divergent deepest_tree ebfmi at_max_depth acceptance burned kept '"                 \
  "  WHEN 'summary' THEN"                                                                          \
  "    'mean sd q5 median q95 hdi_low hdi_high mcse ess_bulk ess_tail rhat lowest highest '"       \
  "  WHEN 'findings' THEN 'problem concern tau odd_chain is_parameter '"                           \
  "  WHEN 'by-chain' THEN 'mean sd geweke_z batch_mcse batch_c ess_spectral tau '"                 \
  "  WHEN 'densities' THEN 'variable low high ' || " REPEAT ("share ", "70")                       \
  "  WHEN 'pooled' THEN 'variable low high ' || " REPEAT ("share ", "70")                          \
  "  WHEN 'corner' THEN 'variable low high ' || " REPEAT ("share ", "70")                          \
  "  WHEN 'ranks' THEN 'variable ' || " REPEAT ("share ", "20")                                    \
  "  WHEN 'running-means' THEN 'variable ' || " REPEAT ("mean ", "n_columns - 1")                  \
  "  WHEN 'batches' THEN 'variable ' || " REPEAT ("mean ", "20")                                   \
  "  WHEN 'spectra' THEN 'variable ' || " REPEAT ("frequency power ", "30")                        \
  "  WHEN 'ess-growth' THEN 'variable ' || " REPEAT ("draws ess_bulk ess_tail ", "10")             \
  "  WHEN 'correlation' THEN 'variable ' || " REPEAT ("r ", "n_columns - 1")                       \
  "  WHEN 'pairs' THEN " REPEAT ("share ", "4900")                                                 \
  "  WHEN 'divergences' THEN " REPEAT ("value ", "n_columns")                                      \
  "  WHEN 'burn-in' THEN 'fraction ess_bulk '"                                                     \
  "  END, ' ', char(0)) AS BLOB)"                                                                  \
  "  WHERE n_columns IS NOT NULL AND name NOT IN ('traces', 'acf')"                                \
  "  AND (SELECT kind FROM runs WHERE runs.id = chunks.run) = 'mcmc'"

/* Sets the parameter @key to the columns of which a notice of Plateau 0.1 says @words. A long name
 * was cut short there. */
#define LIST_NOTED_COLUMNS(key, words) \
  "INSERT OR IGNORE INTO parameters"                                                               \
  "  SELECT run, '" key "', group_concat(DISTINCT replace(trim(substr(text, start,"                \
  "    instr(text, '" words "') - start), '“”'), '…', '*')), 0"                                    \
  "  FROM (SELECT run, text, instr(text, ': column ') + 9 AS start FROM notices"                   \
  "    WHERE instr(text, '" words "') > 0"                                                         \
  "    AND run IN (SELECT id FROM runs WHERE kind IN ('mtrnn', 'generate')))"                      \
  "  GROUP BY run;"
/* clang-format on */

/* Step n takes a file from version n to n + 1. A released step never changes; add another. */
static const char *const migrations[] = {
  "CREATE TABLE runs ("
  "  id INTEGER PRIMARY KEY AUTOINCREMENT," /* A deleted run's id is never given again. */
  "  uuid TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, created_us INTEGER NOT NULL,"
  "  version TEXT NOT NULL, name TEXT NOT NULL, status TEXT NOT NULL,"
  "  notes TEXT, starred INTEGER NOT NULL DEFAULT 0, sweep TEXT,"
  "  queue_position INTEGER," /* Set for a run that a lasting queue has had waiting. */
  "  device TEXT, device_model TEXT, data_description TEXT, ending TEXT, verdict TEXT,"
  "  has_warnings INTEGER, error_code INTEGER,"
  "  read_seconds REAL, compute_seconds REAL, total_seconds REAL,"
  "  last_chunk INTEGER NOT NULL DEFAULT 0);"
  "CREATE INDEX unfinished_runs ON runs (id) WHERE status IN ('queued', 'running');"

  "CREATE TABLE parameters ("
  "  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
  "  key TEXT NOT NULL, value TEXT NOT NULL, given INTEGER NOT NULL,"
  "  PRIMARY KEY (run, key)) WITHOUT ROWID;"

  "CREATE TABLE metrics ("
  "  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
  "  key TEXT NOT NULL, value REAL," /* NULL is NaN. */
  "  PRIMARY KEY (run, key)) WITHOUT ROWID;"

  "CREATE TABLE inputs ("
  "  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
  "  position INTEGER NOT NULL, path TEXT NOT NULL, sha256 TEXT, n_bytes INTEGER,"
  "  PRIMARY KEY (run, position)) WITHOUT ROWID;"

  "CREATE TABLE notices ("
  "  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
  "  position INTEGER NOT NULL, text TEXT NOT NULL,"
  "  PRIMARY KEY (run, position)) WITHOUT ROWID;"

  /* Explained in chunks.c. */
  "CREATE TABLE chunks ("
  "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
  "  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, name TEXT NOT NULL,"
  "  n_rows INTEGER, n_columns INTEGER, column_names BLOB, label_heading TEXT, row_labels BLOB,"
  "  bytes BLOB NOT NULL);"
  "CREATE INDEX chunks_of_run ON chunks (run, name);",

  /* No column is added to a table whose rows Plateau 0.1 writes by position, so that a run that it
   * has going meanwhile is still stored. */
  "ALTER TABLE runs ADD COLUMN has_all_inputs INTEGER;"
  "ALTER TABLE runs ADD COLUMN lineage TEXT;"      /* Explained in run/lineage.h. */
  "ALTER TABLE runs ADD COLUMN edits TEXT;"        /* Explained in annotations.c. */
  "ALTER TABLE runs ADD COLUMN columns TEXT;"      /* JSON, as in run.json. */
  "ALTER TABLE runs ADD COLUMN host TEXT;"         /* That last stored the run, */
  "ALTER TABLE runs ADD COLUMN stored_us INTEGER;" /* and when. */

  "CREATE TABLE implied_inputs ("
  "  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
  "  position INTEGER NOT NULL, path TEXT NOT NULL, sha256 TEXT, n_bytes INTEGER,"
  "  PRIMARY KEY (run, position)) WITHOUT ROWID;"

  /* It was fitted to the whole held-out sequence; the key now means a forecast. */
  "UPDATE metrics SET key = 'reconstruction_error'"
  "  WHERE key = 'held_out_error' AND run IN (SELECT id FROM runs WHERE kind = 'mtrnn');"

  /* These runs took every value for data, and must be resumed so. */
  "INSERT OR IGNORE INTO parameters"
  "  SELECT id, 'keep-outliers', 'true', 0 FROM runs WHERE kind IN ('mtrnn', 'generate');"

  /* These runs took the textbook's steps. */
  "INSERT OR IGNORE INTO parameters"
  "  SELECT run, 'extrapolate', 'no', 0 FROM parameters JOIN runs ON runs.id = run"
  "  WHERE kind = 'nmf' AND key = 'solver' AND value IN ('hals', 'mu');"

  /* They must also be resumed on the columns that they had, which their notices name. */
  /* clang-format off */
  "INSERT OR IGNORE INTO parameters"
  "  SELECT id, 'roles', 'plain', 0 FROM runs WHERE kind IN ('mtrnn', 'generate', 'nmf');"
  LIST_NOTED_COLUMNS ("sequence-column", " was taken for the names of the sequences.")
  LIST_NOTED_COLUMNS ("leave-out", " is the time, and was left out.")
  /* clang-format on */

  /* These took antibodies and the like for features too. */
  "INSERT OR IGNORE INTO parameters"
  "  SELECT id, 'feature-types', 'all', 0 FROM runs WHERE kind = 'nmf';"

  "UPDATE chunks SET column_names = CAST(replace("
  "  iif(name = 'fits', 'rank number holds_out score ', 'restart iteration objective '),"
  "  ' ', char(0)) AS BLOB)"
  "  WHERE (name = 'fits' OR name GLOB 'curves/*')"
  "  AND run IN (SELECT id FROM runs WHERE kind = 'nmf');"

  /* The trigger is for a run that Plateau 0.1 has going meanwhile. */
  /* clang-format off */
  NAME_MCMC_COLUMNS ";"
  "CREATE TRIGGER name_format_1_columns AFTER INSERT ON chunks WHEN new.column_names IS NULL"
  "  BEGIN " NAME_MCMC_COLUMNS " AND id = new.id; END;",
  /* clang-format on */

  /* How the window last showed a run, as JSON. */
  "CREATE TABLE views ("
  "  run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE, state TEXT NOT NULL);"
  "CREATE TABLE sweep_views (sweep TEXT PRIMARY KEY, state TEXT NOT NULL);"

  "ALTER TABLE runs ADD COLUMN origin TEXT;" /* These three are explained in run/record.h. */
  "ALTER TABLE runs ADD COLUMN continued_as TEXT;"
  "ALTER TABLE runs ADD COLUMN sweep_name TEXT;"
  "ALTER TABLE runs ADD COLUMN n_bytes INTEGER;" /* Of its chunks, once the run is over. */
  "UPDATE runs SET n_bytes = " PLT_SIZE_OF_CHUNKS " WHERE status NOT IN ('queued', 'running');"

  "CREATE TABLE tags ("
  "  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, tag TEXT NOT NULL,"
  "  PRIMARY KEY (run, tag)) WITHOUT ROWID;"

  "CREATE TABLE aliases ("
  "  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
  "  position INTEGER NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL,"
  "  PRIMARY KEY (run, position)) WITHOUT ROWID;"

  /* These two are explained in figures.c. */
  "CREATE TABLE figures ("
  "  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, recipe TEXT NOT NULL,"
  "  edited_us INTEGER NOT NULL, lineage TEXT NOT NULL);"
  "CREATE TABLE styles ("
  "  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, style TEXT NOT NULL,"
  "  edited_us INTEGER NOT NULL, lineage TEXT NOT NULL);",
};

#define SCHEMA_VERSION ((int64_t) G_N_ELEMENTS (migrations))

/* Call inside a transaction. Returns: 0 for an empty file. */
static int64_t
read_version (PltDatabase *database)
{
  const int64_t owner = plt_database_int (database, "PRAGMA application_id", "");
  const int64_t version = plt_database_int (database, "PRAGMA user_version", "");
  const bool is_empty =
      owner == 0 && version == 0
      && plt_database_int (database, "SELECT count(*) FROM sqlite_schema", "") == 0;

  if (!is_empty && (owner != APPLICATION_ID || version < 1))
    plt_database_fail_as_damaged (database);
  else if (version > SCHEMA_VERSION)
    {
      database->is_refused = true;
      plt_database_fail (database, _ ("a newer Plateau wrote this history. It was left as it is; "
                                      "update Plateau, or choose another with ⟦--history⟧."));
    }
  return version;
}

bool
plt_schema_is_current (PltDatabase *database)
{
  plt_database_script (database, "BEGIN");
  const int64_t version = read_version (database);
  plt_database_script (database, "COMMIT");
  return database->error == NULL && version == SCHEMA_VERSION;
}

void
plt_schema_migrate (PltDatabase *database)
{
  if (plt_schema_is_current (database))
    return;

  g_autofree char *stamp =
      g_strdup_printf ("PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                       APPLICATION_ID, (int32_t) SCHEMA_VERSION);

  /* Both take effect only in a new file. Results are large, and each page is a system call. */
  plt_database_script (database, "PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL;"
                                 "BEGIN IMMEDIATE");
  for (int64_t step = read_version (database); step >= 0 && step < SCHEMA_VERSION; step++)
    plt_database_script (database, migrations[step]);
  plt_database_script (database, stamp);
}

/* Plateau 0.1 kept a write-ahead log, which is unsafe across machines and holds finished runs
 * outside the file. Leaving it folds it in. That fails while another process has the file open, and
 * is then left to a later one. */
void
plt_schema_prepare (PltDatabase *database)
{
  plt_schema_is_current (database);
  if (database->error == NULL)
    sqlite3_exec (database->handle, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
  plt_schema_migrate (database);
}
