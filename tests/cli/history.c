/* The history as a file: copied, left by an older Plateau, read-only, on a full disk, and private.
 */
#include "cli/program.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

#define FIT "nmf", "counts.csv", "--rank=2", "--threads=1"
#define N_RELEASED_RUNS 9
#define FOLDER "a ?#% folder" /* Characters that mean something in SQLite's URIs. */
#define OLD "a ?#% folder/old.db"

static const char *const on_full_disk[] = { "sh", "-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"",
                                            "sh", NULL };

static void
copy_file (const char *from_path, const char *to_name)
{
  g_autoptr (GFile) from = g_file_new_for_path (from_path);
  g_autoptr (GFile) to = g_file_new_for_path (plt_test_scratch_path (to_name));

  ck_assert (g_file_copy (from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, NULL));
}

static sqlite3 *
open_and_run (const char *name, const char *sql)
{
  sqlite3 *handle = NULL;

  sqlite3_open (plt_test_scratch_path (name), &handle);
  ck_assert_int_eq (sqlite3_exec (handle, sql, NULL, NULL, NULL), SQLITE_OK);
  return handle;
}

static void
copy_release (const char *name)
{
  copy_file (plt_test_path ("cli/releases/0.1.0/history.db"), name);
}

static void
leave_as_released (void)
{
  copy_release (OLD);
}

static void
leave_as_today (void)
{
  copy_release (OLD);
  CLI_QUIETLY (0, "runs", "--history", OLD);
}

/* Copies the files as a kill would leave them. */
static void
leave_unclosed (const char *sql, const char *const *suffixes)
{
  sqlite3 *handle = open_and_run ("open.db", sql);

  for (; *suffixes != NULL; suffixes++)
    {
      g_autofree char *from = g_strconcat (plt_test_scratch_path ("open.db"), *suffixes, NULL);
      g_autofree char *to = g_strconcat (OLD, *suffixes, NULL);

      copy_file (from, to);
    }
  sqlite3_close (handle);
}

/* The runs are right only for a reader that heeds the log. */
static void
leave_in_log (const char *const *suffixes)
{
  copy_release ("open.db");
  sqlite3_close (open_and_run ("open.db", "UPDATE runs SET status = 'running'"));
  leave_unclosed ("UPDATE runs SET status = 'finished'", suffixes);
}

static void
leave_with_log (void)
{
  leave_in_log (PLT_LIST ("", "-wal"));
}

static void
leave_with_log_and_index (void)
{
  leave_in_log (PLT_LIST ("", "-wal", "-shm"));
}

static void
leave_half_written (void)
{
  copy_release ("open.db");
  CLI_QUIETLY (0, "runs", "--history=open.db");
  leave_unclosed ("PRAGMA cache_size = 1; BEGIN; UPDATE runs SET status = 'failed';"
                  "UPDATE chunks SET bytes = zeroblob(9999)",
                  PLT_LIST ("", "-journal"));
}

static const struct
{
  void (*leave) (void);
  bool needs_scratch;
} states[] = {
  { leave_as_today, false }, { leave_as_released, false }, { leave_with_log_and_index, false },
  { leave_with_log, true },  { leave_half_written, true },
};

static void
set_up (size_t state)
{
  g_mkdir (plt_test_scratch_path (FOLDER), 0755);
  states[state].leave ();
}

/* Returns: (transfer full): the names, modes and checksums of the folder's files. */
static char *
describe_folder (void)
{
  static const char *const suffixes[] = { "", "-journal", "-locks", "-wal", "-shm" };
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *path = g_strconcat (plt_test_scratch_path (OLD), suffixes[i], NULL);
      g_autofree char *contents = NULL;
      size_t size;
      GStatBuf file;

      if (g_stat (path, &file) != 0 || !g_file_get_contents (path, &contents, &size, NULL))
        continue;

      g_autofree char *sum =
          g_compute_checksum_for_data (G_CHECKSUM_SHA256, (void *) contents, size);
      g_string_append_printf (text, "%s %o %s\n", suffixes[i], file.st_mode, sum);
    }
  return g_string_free (text, false);
}

static size_t
count_finished (const char *const *wrapper, const char *history)
{
  g_auto (Outcome) outcome = cli_wait (cli_start_through (wrapper ?: (const char *const[]){ NULL },
                                                          PLT_LIST ("runs", "--history", history)));
  g_auto (GStrv) parts = g_strsplit (outcome.out, "Finished", -1);

  ck_assert_msg (outcome.status == 0, "%s", outcome.err);
  return g_strv_length (parts) - 1;
}

static void
assert_same_run (const char *history)
{
  copy_release ("pristine.db");

  g_autoptr (JsonNode) want = cli_json (PLT_LIST ("show", "3", "--json", "--history=pristine.db"));
  g_autoptr (JsonNode) got = cli_json (PLT_LIST ("show", "3", "--json", "--history", history));
  ck_assert (json_node_equal (got, want));
}

START_TEST (importing_takes_every_run_and_changes_nothing_there)
{
  set_up (_i);

  g_autofree char *before = describe_folder ();
  CLI_QUIETLY (0, "import", OLD);

  g_auto (Outcome) again = CLI (0, "import", OLD);
  g_autofree char *after = describe_folder ();
  plt_assert_contains (again.out, "Runs added: 0. Brought up to date: 0. Here already: 9.");
  ck_assert_str_eq (after, before);
  ck_assert_uint_eq (count_finished (NULL, "history.db"), N_RELEASED_RUNS);
  assert_same_run ("history.db");
}
END_TEST

START_TEST (imports_at_the_same_time_add_each_run_once)
{
  GSubprocess *processes[4];

  set_up (0);
  for (size_t i = 0; i < G_N_ELEMENTS (processes); i++)
    processes[i] = cli_start (PLT_LIST ("import", OLD));
  for (size_t i = 0; i < G_N_ELEMENTS (processes); i++)
    {
      g_auto (Outcome) outcome = cli_wait (processes[i]);

      ck_assert_msg (outcome.status == 0, "%s", outcome.err);
    }
  ck_assert_uint_eq (count_finished (NULL, "history.db"), N_RELEASED_RUNS);
}
END_TEST

START_TEST (once_opened_the_one_file_holds_every_run)
{
  set_up (_i);
  write_counts ();
  CLI_QUIETLY (0, "runs", "--history", OLD);

  sqlite3 *onlooker = open_and_run (OLD, "SELECT * FROM runs");
  CLI_QUIETLY (0, FIT, "--history", OLD);
  copy_file (plt_test_scratch_path (OLD), "copy.db");
  sqlite3_close (onlooker);
  ck_assert_uint_eq (count_finished (NULL, "copy.db"), N_RELEASED_RUNS + 1);
}
END_TEST

static void
set_modes (int32_t of_folder, int32_t of_files)
{
  g_autoptr (GDir) folder = g_dir_open (plt_test_scratch_path (FOLDER), 0, NULL);

  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *path = g_build_filename (plt_test_scratch_path (FOLDER), name, NULL);

      g_chmod (path, of_files);
    }
  g_chmod (plt_test_scratch_path (FOLDER), of_folder);
}

START_TEST (a_read_only_history_is_read)
{
  set_up (_i);
  set_modes (0500, 0400);
  ck_assert_uint_eq (count_finished (NULL, OLD), N_RELEASED_RUNS);
  assert_same_run (OLD);
  CLI_QUIETLY (0, "compare", "5", "6", "--history", OLD);
  CLI_QUIETLY (0, "export", "6", "--out=results", "--format=svg", "--history", OLD);
  CLI_QUIETLY (0, "import", OLD);
  CLI_QUIETLY (1, "delete", "5", "--history", OLD);

  g_auto (Outcome) resumed = CLI (1, "resume", "3", "--history", OLD);
  plt_assert_contains (resumed.err, "permissions");
  set_modes (0700, 0600);
}
END_TEST

START_TEST (a_history_on_a_full_disk_is_read_and_not_harmed)
{
  set_up (_i);
  if (states[_i].needs_scratch)
    outcome_clear ((Outcome[]){
        cli_wait (cli_start_through (on_full_disk, PLT_LIST ("runs", "--history", OLD))) });
  else
    ck_assert_uint_eq (count_finished (on_full_disk, OLD), N_RELEASED_RUNS);
  ck_assert_uint_eq (count_finished (NULL, OLD), N_RELEASED_RUNS);
}
END_TEST

START_TEST (a_run_goes_on_without_its_history)
{
  g_autofree char *stored = NULL, *unstored = NULL;

  write_counts ();
  g_mkdir (plt_test_scratch_path (FOLDER), 0755);
  if (_i == 1)
    leave_as_released ();
  set_modes (0500, 0400);

  g_auto (Outcome) outcome = CLI (1, FIT, "--out=unstored", "--format=svg", "--history", OLD);
  plt_assert_contains (outcome.err, "choose another with --history");
  plt_assert_contains (outcome.out, "Relative error");
  CLI_QUIETLY (0, FIT, "--out=stored", "--format=svg");
  ck_assert (g_file_get_contents (plt_test_scratch_path ("stored/W.csv"), &stored, NULL, NULL));
  ck_assert (g_file_get_contents (plt_test_scratch_path ("unstored/W.csv"), &unstored, NULL, NULL));
  ck_assert_str_eq (unstored, stored);
  set_modes (0700, 0600);
}
END_TEST

static int32_t
mode_of (const char *name)
{
  GStatBuf file;

  ck_assert_int_eq (g_stat (plt_test_scratch_path (name), &file), 0);
  return (int32_t) file.st_mode & 0777;
}

START_TEST (only_its_owner_can_read_a_history)
{
  umask (022);
  if (_i == 1)
    {
      g_mkdir_with_parents (plt_test_scratch_path ("data/plateau"), 0755);
      copy_release ("data/plateau/history.db");
      plt_test_write ("data/plateau/history.db-locks", "");
    }
  CLI_QUIETLY (0, "runs", "--history=");
  ck_assert_int_eq (mode_of ("data/plateau"), 0700);
  ck_assert_int_eq (mode_of ("data/plateau/history.db"), 0600);
  ck_assert_int_eq (mode_of ("data/plateau/history.db-locks"), 0600);

  set_up (0);
  ck_assert_int_eq (mode_of (OLD), 0600);
  ck_assert_int_eq (mode_of (FOLDER), 0755);
}
END_TEST

START_TEST (a_rerun_tells_of_what_has_changed)
{
  g_mkdir (plt_test_scratch_path ("cells"), 0700);
  plt_test_write ("cells/matrix.mtx",
                  "%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n5\n");
  CLI_QUIETLY (0, "nmf", "cells", "--rank=1");

  g_auto (Outcome) same = CLI (0, "rerun", "1");
  ck_assert_ptr_null (strstr (same.err, "since"));
  plt_test_write ("cells/features.tsv", "a\nb\n");

  g_auto (Outcome) gained = CLI (0, "rerun", "1");
  plt_assert_contains (gained.err, "features.tsv has joined the inputs since run 1");
  plt_test_write ("cells/features.tsv", "b\na\n");

  g_auto (Outcome) changed = CLI (0, "rerun", "3");
  plt_assert_contains (changed.err, "features.tsv has changed");
}
END_TEST

START_TEST (deleting_names_the_runs_that_were_made_from_it)
{
  copy_release ("history.db");
  CLI_QUIETLY (0, "generate", "1", "--steps=5");

  g_auto (Outcome) unused = CLI (0, "delete", "2");
  g_auto (Outcome) used = CLI (0, "delete", "1");
  g_auto (Outcome) shown = CLI (0, "show", "10");
  ck_assert_str_eq (unused.err, "");
  plt_assert_contains (used.err, "Runs 4, 10 were made from");
  plt_assert_contains (shown.err, "run 1, is no longer in the history");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (importing_takes_every_run_and_changes_nothing_there, G_N_ELEMENTS (states));
  plt_test_add (imports_at_the_same_time_add_each_run_once, 1);
  plt_test_add (once_opened_the_one_file_holds_every_run, G_N_ELEMENTS (states));
  plt_test_add (a_read_only_history_is_read, G_N_ELEMENTS (states));
  plt_test_add (a_history_on_a_full_disk_is_read_and_not_harmed, G_N_ELEMENTS (states));
  plt_test_add (a_run_goes_on_without_its_history, 2);
  plt_test_add (only_its_owner_can_read_a_history, 2);
  plt_test_add (a_rerun_tells_of_what_has_changed, 1);
  plt_test_add (deleting_names_the_runs_that_were_made_from_it, 1);
}
