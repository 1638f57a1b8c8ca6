/* Bad days: interruptions, kills, and many processes on one history. */
#include "cli/program.h"
#include "nmf/results.h"
#include "store/history.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sqlite3.h>

#define N_KILLS 200
#define N_PROCESSES 8
#define POLL_US 10000

#define FIT_FOR(n_iterations)                                                                      \
  "nmf", "counts.csv", "--rank=3", "--solver=mu", "--tolerance=0", "--threads=1",                  \
      "--max-iterations", n_iterations
#define BRIEF_FIT FIT_FOR ("2000")
#define ENDLESS_FIT FIT_FOR ("1000000000")

static PltHistory *
open_history (void)
{
  return plt_history_open (plt_test_scratch_path ("history.db"), NULL);
}

static size_t
count_points (PltHistory *history, int64_t id, PltStatus *status)
{
  g_autoptr (PltRun) run = plt_history_load (history, id, NULL);
  const PltMatrix *curve = run != NULL ? plt_nmf_result (run, PLT_NMF_CURVES, 3) : NULL;

  if (run != NULL)
    *status = run->record->status;
  return curve != NULL ? curve->n_rows : 0;
}

static void
wait_for_points (PltHistory *history)
{
  PltStatus status = PLT_STATUS_QUEUED;

  while (count_points (history, 1, &status) == 0 && !plt_status_is_over (status))
    g_usleep (POLL_US);
  ck_assert_int_eq (status, PLT_STATUS_RUNNING);
}

START_TEST (a_signal_keeps_the_curve)
{
  static const struct
  {
    int32_t signal, exit_status;
    PltStatus status;
  } cases[] = { { SIGINT, 130, PLT_STATUS_STOPPED },
                { SIGTERM, 130, PLT_STATUS_STOPPED },
                { SIGKILL, -1, PLT_STATUS_INTERRUPTED } };
  g_autoptr (PltHistory) history = open_history ();
  PltStatus status = PLT_STATUS_QUEUED;

  write_counts ();
  GSubprocess *process = cli_start (PLT_LIST (ENDLESS_FIT, "--out=partial"));
  wait_for_points (history);
  g_subprocess_send_signal (process, cases[_i].signal);

  g_auto (Outcome) outcome = cli_wait (process);
  ck_assert_int_eq (outcome.status, cases[_i].exit_status);
  ck_assert_uint_gt (count_points (history, 1, &status), 0);
  ck_assert_int_eq (status, cases[_i].status);
  ck_assert (g_file_test (plt_test_scratch_path ("partial/W.csv"), G_FILE_TEST_EXISTS)
             == (status == PLT_STATUS_STOPPED));
}
END_TEST

START_TEST (a_copy_of_the_one_file_has_every_finished_run_after_a_kill)
{
  g_autoptr (PltHistory) history = open_history ();
  g_autoptr (GFile) file = g_file_new_for_path (plt_history_path (history));
  g_autoptr (GFile) copy = g_file_new_for_path (plt_test_scratch_path ("copy.db"));

  write_counts ();
  GSubprocess *process = cli_start (PLT_LIST (ENDLESS_FIT));
  wait_for_points (history);
  CLI_QUIETLY (0, BRIEF_FIT);

  /* Between two of its saves, since half a save needs the journal. */
  sqlite3 *handle = NULL;
  sqlite3_open (plt_history_path (history), &handle);
  sqlite3_busy_timeout (handle, INT32_MAX);
  ck_assert_int_eq (sqlite3_exec (handle, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
  g_subprocess_force_exit (process);
  g_auto (Outcome) killed = cli_wait (process);
  sqlite3_close (handle);

  ck_assert (g_file_copy (file, copy, G_FILE_COPY_NONE, NULL, NULL, NULL, NULL));
  CLI_QUIETLY (0, "import", "copy.db", "--history=home.db");

  g_autoptr (PltHistory) home = plt_history_open (plt_test_scratch_path ("home.db"), NULL);
  PltStatus status = PLT_STATUS_QUEUED;
  ck_assert_uint_gt (count_points (home, 1, &status), 0);
  ck_assert_int_eq (status, PLT_STATUS_INTERRUPTED);

  const size_t n_whole = count_points (history, 2, &status);
  ck_assert_uint_eq (count_points (home, 2, &status), n_whole);
  ck_assert_int_eq (status, PLT_STATUS_FINISHED);
}
END_TEST

START_TEST (a_run_outlives_its_input_and_its_folder)
{
  g_autoptr (PltHistory) history = open_history ();

  write_counts ();
  g_mkdir (plt_test_scratch_path ("results"), 0755);

  GSubprocess *process = cli_start (PLT_LIST (ENDLESS_FIT, "--out=results"));
  wait_for_points (history);
  g_remove (plt_test_scratch_path ("counts.csv"));
  g_chmod (plt_test_scratch_path ("results"), 0555);
  g_subprocess_send_signal (process, SIGINT);

  g_auto (Outcome) outcome = cli_wait (process);
  ck_assert_int_eq (outcome.status, 1);
  plt_assert_contains (outcome.err, "plateau-cli export 1 --out DIR");
  CLI_QUIETLY (0, "export", "1", "--out=elsewhere");
  ck_assert (g_file_test (plt_test_scratch_path ("elsewhere/W.csv"), G_FILE_TEST_EXISTS));

  g_auto (Outcome) resumed = CLI (2, "resume", "1");
  plt_assert_contains (resumed.err, "counts.csv");
}
END_TEST

START_TEST (a_read_only_folder_is_refused_before_any_work)
{
  write_counts ();
  g_mkdir (plt_test_scratch_path ("locked"), 0555);

  g_auto (Outcome) no_results = CLI (2, ENDLESS_FIT, "--out=locked/results");
  plt_assert_contains (no_results.err, "locked is not a folder that you can write in");
}
END_TEST

static int
note_finding (void *findings, int n_columns, char **values, char **names)
{
  g_string_append (findings, values[0]);
  return 0;
}

/* Every run is over, and each finished one is as whole as the first. Returns: their number. */
static size_t
check_history (void)
{
  g_autoptr (PltHistory) history = open_history ();
  g_autoptr (GPtrArray) records = plt_history_list (history, NULL);
  g_autoptr (GString) findings = g_string_new (NULL);
  size_t n_finished = 0;
  sqlite3 *handle = NULL;
  PltStatus status = PLT_STATUS_QUEUED;

  sqlite3_open (plt_history_path (history), &handle);
  sqlite3_exec (handle, "PRAGMA integrity_check; PRAGMA foreign_key_check", note_finding, findings,
                NULL);
  sqlite3_close (handle);
  ck_assert_str_eq (findings->str, "ok");

  const size_t n_whole = count_points (history, 1, &status);
  for (size_t i = 0; i < records->len; i++)
    {
      const size_t n_points =
          count_points (history, ((PltRecord *) g_ptr_array_index (records, i))->id, &status);

      ck_assert (status == PLT_STATUS_INTERRUPTED
                 || (status == PLT_STATUS_FINISHED && n_points == n_whole));
      n_finished += status == PLT_STATUS_FINISHED;
    }
  return n_finished;
}

static char *
newest_id (void)
{
  g_autoptr (PltHistory) history = open_history ();
  g_autoptr (GPtrArray) records = plt_history_list (history, NULL);

  return g_strdup_printf ("%jd",
                          (intmax_t) MAX (((PltRecord *) g_ptr_array_index (records, 0))->id, 2));
}

START_TEST (a_kill_at_any_moment_harms_no_other_run)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  size_t n_killed = 0;

  write_counts ();
  const int64_t before_us = g_get_monotonic_time ();
  CLI_QUIETLY (0, BRIEF_FIT);
  const double life_us = (double) (g_get_monotonic_time () - before_us);

  for (int32_t i = 0; i < N_KILLS; i++)
    {
      g_autofree char *id = newest_id ();
      GSubprocess *process =
          i % 4 == 3 ? cli_start (PLT_LIST ("delete", id)) : cli_start (PLT_LIST (BRIEF_FIT));

      g_usleep ((gulong) (life_us * g_rand_double_range (random, 0.1, 1.1)));
      g_subprocess_force_exit (process);

      g_auto (Outcome) outcome = cli_wait (process);
      n_killed += outcome.status == -1;
      if (i % 10 == 9)
        ck_assert_uint_ge (check_history (), 1);
    }
  ck_assert_uint_gt (n_killed, 0);
}
END_TEST

START_TEST (processes_share_a_new_history_and_lose_no_run)
{
  GSubprocess *processes[N_PROCESSES];

  write_counts ();
  for (size_t i = 0; i < N_PROCESSES; i++)
    processes[i] = cli_start (PLT_LIST (BRIEF_FIT, "--sweep=seed=1,2,3"));
  for (size_t i = 0; i < N_PROCESSES; i++)
    {
      g_auto (Outcome) outcome = cli_wait (processes[i]);

      ck_assert_msg (outcome.status == 0, "%s", outcome.err);
    }
  ck_assert_uint_eq (check_history (), (size_t) N_PROCESSES * 3);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_signal_keeps_the_curve, 3);
  plt_test_add (a_copy_of_the_one_file_has_every_finished_run_after_a_kill, 1);
  plt_test_add (a_run_outlives_its_input_and_its_folder, 1);
  plt_test_add (a_read_only_folder_is_refused_before_any_work, 1);
  plt_test_add (a_kill_at_any_moment_harms_no_other_run, 1);
  plt_test_add (processes_share_a_new_history_and_lose_no_run, 1);
}
