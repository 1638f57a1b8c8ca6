/* plateau-cli under the real mpirun, against the same command in one process. */
#include "cli/program.h"
#include "mtrnn/train/results.h"
#include "nmf/results.h"
#include "store/history.h"

#include <math.h>
#include <signal.h>

#define POLL_US 10000
#define EXAMPLE(file) plt_test_path ("../resources/examples/" file)
#define TRAINING "mtrnn", EXAMPLE ("strokes.csv"), "--precision=float64", "--schedule=constant"

static GSubprocess *
start_processes (int32_t n_processes, const char *const *arguments)
{
  g_autofree char *count = g_strdup_printf ("%d", n_processes);

  return cli_start_through (PLT_LIST ("mpirun", "--timeout", "240", "-n", count), arguments);
}

static Outcome
expect_of_processes (int32_t status, int32_t n_processes, const char *const *arguments)
{
  const Outcome outcome = cli_wait (start_processes (n_processes, arguments));

  ck_assert_msg (outcome.status == status, "status %d: %.1000s", outcome.status, outcome.err);
  return outcome;
}

/* Returns: (transfer full): the run, or NULL if there is none yet. */
static PltRun *
load_run (int64_t id)
{
  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("history.db"), NULL);

  return plt_history_load (history, id, NULL);
}

static int
compare_points (const void *a, const void *b)
{
  const double *first = a, *second = b;
  const size_t column = first[PLT_NMF_CURVE_RESTART] != second[PLT_NMF_CURVE_RESTART]
                            ? PLT_NMF_CURVE_RESTART
                            : PLT_NMF_CURVE_ITERATION;

  return (first[column] > second[column]) - (first[column] < second[column]);
}

/* The points of NMF's restarts are stored in the order in which they came. */
static const PltMatrix *
in_order (const char *name, const PltMatrix *matrix)
{
  if (matrix != NULL && g_str_has_prefix (name, "curves/"))
    qsort (matrix->values, matrix->n_rows, matrix->n_columns * sizeof (double), compare_points);
  return matrix;
}

static void
assert_same_matrix (const char *name, const PltMatrix *got, const PltMatrix *want, double tolerance)
{
  const size_t n_values = want->n_rows * want->n_columns;
  double scale = 0;

  ck_assert_msg (got != NULL && got->n_rows == want->n_rows && got->n_columns == want->n_columns,
                 "%s differs in shape", name);
  for (size_t i = 0; i < n_values; i++)
    scale = isfinite (want->values[i]) ? fmax (scale, fabs (want->values[i])) : scale;
  for (size_t i = 0; i < n_values; i++)
    {
      const double a = got->values[i], b = want->values[i];

      ck_assert_msg (a == b || (isnan (a) && isnan (b)) || fabs (a - b) <= tolerance * scale,
                     "%s[%zu]: got %.17g, want %.17g", name, i, a, b);
    }
}

static void
assert_same_run (int64_t id, int64_t plain_id, double tolerance)
{
  g_autoptr (PltRun) got = load_run (id), want = load_run (plain_id);
  GHashTableIter each;
  void *name, *matrix;

  ck_assert_int_eq (got->record->status, PLT_STATUS_FINISHED);
  ck_assert_str_eq (got->record->verdict, want->record->verdict);
  ck_assert_str_eq (got->record->data_description, want->record->data_description);
  ck_assert_uint_gt (g_hash_table_size (want->matrices), 0);
  for (g_hash_table_iter_init (&each, want->matrices);
       g_hash_table_iter_next (&each, &name, &matrix);)
    assert_same_matrix (name, in_order (name, plt_run_matrix (got, name)), in_order (name, matrix),
                        tolerance);
}

static size_t
count_occurrences (const char *text, const char *part)
{
  g_auto (GStrv) pieces = g_strsplit (text, part, -1);

  return g_strv_length (pieces) - 1;
}

static void
assert_processes_agree (const char *const *command)
{
  g_auto (Outcome) plain = cli_expect (0, command);

  for (int32_t n_processes = 1; n_processes <= 3; n_processes++)
    {
      g_auto (Outcome) shared = expect_of_processes (0, n_processes, command);
      g_autoptr (PltRun) run = load_run (1 + n_processes), extra = load_run (2 + n_processes);

      assert_same_run (1 + n_processes, 1, 1e-10);
      ck_assert (
          n_processes == 1
          || g_str_has_prefix (run->record->device_model, n_processes == 2 ? "2 × " : "3 × "));
      ck_assert_uint_eq (count_occurrences (shared.out, "Finished"), 1);
      ck_assert_ptr_null (extra);
    }
}

/* Five sequences are left to train on, which neither two nor three processes share evenly. */
START_TEST (processes_train_as_one_process_does)
{
  assert_processes_agree (PLT_LIST (TRAINING, "--optimizer=adam", "--iterations=20",
                                    "--hold-out=0.17", "--validate-every=8", "--fit-iterations=3"));
}
END_TEST

START_TEST (there_may_be_more_processes_than_sequences)
{
  plt_test_write ("two.csv", "sequence,x\na,0\na,1\na,3\na,2\nb,3\nb,1\nb,0\n");
  assert_processes_agree (PLT_LIST ("mtrnn", "two.csv", "--precision=float64", "--iterations=20"));
}
END_TEST

#define N_ROWS 23
#define N_COLUMNS 9

/* An array, of which each process reads only its own rows. */
static void
write_counts_npy (double last_entry)
{
  g_autoptr (GString) file = g_string_new_len ("\x93NUMPY\1\0\x76\0", 10);

  g_string_append_printf (file, "%-117s\n",
                          "{'descr': '<f8', 'fortran_order': False, 'shape': (23, 9)}");
  for (int32_t i = 0; i < N_ROWS * N_COLUMNS; i++)
    {
      const int32_t usual = i * i % 13 + i % 7 * (i / 50);
      const double count = i + 1 < N_ROWS * N_COLUMNS ? usual : last_entry;

      g_string_append_len (file, (const char *) &count, sizeof count);
    }
  ck_assert (g_file_set_contents (plt_test_scratch_path ("x.npy"), file->str, file->len, NULL));
}

/* Split fits, and then fits that are dispatched. */
START_TEST (processes_factorise_as_one_process_does)
{
  static const char *const flags[][2] = { { "--solver=hals", "--init=nndsvda" },
                                          { "--solver=bld-mirror", "--seed=2" },
                                          { "--loss=kl", "--restarts=4" } };

  write_counts_npy (1);
  assert_processes_agree (PLT_LIST ("nmf", "x.npy", "--rank=3", "--precision=float64",
                                    "--tolerance=0", "--max-iterations=20", flags[_i][0],
                                    flags[_i][1]));
}
END_TEST

START_TEST (a_flaw_in_the_last_share_is_named_by_its_row_in_the_file)
{
  write_counts_npy (-4);

  g_auto (Outcome) refused = expect_of_processes (2, 3, PLT_LIST ("nmf", "x.npy", "--restarts=1"));
  plt_assert_contains (refused.err, "Rank 2: x.npy: row 23 has -4 in column 9");
}
END_TEST

START_TEST (processes_check_chains_as_one_process_does)
{
  assert_processes_agree (PLT_LIST ("mcmc", EXAMPLE ("chains.csv"), "--burn-in=0.2"));
}
END_TEST

/* The expressions use variables that different processes hold. */
START_TEST (processes_derive_and_cut_as_one_process_does)
{
  assert_processes_agree (PLT_LIST ("mcmc", EXAMPLE ("chains.csv"), "--burn-in=0.2",
                                    "--derive=r=lp__*slope", "--derive=s=r+background",
                                    "--where=sin(9*s)>0"));
}
END_TEST

START_TEST (processes_give_the_bits_of_as_many_threads)
{
  CLI_QUIETLY (0, "mtrnn", EXAMPLE ("strokes.csv"), "--iterations=50", "--device=cpu:0,0,0");

  g_auto (Outcome) outcome =
      expect_of_processes (0, 3, PLT_LIST ("mtrnn", EXAMPLE ("strokes.csv"), "--iterations=50"));
  assert_same_run (2, 1, 0);
}
END_TEST

START_TEST (a_sweep_is_dispatched_whole)
{
  const char *const *sweep = PLT_LIST (TRAINING, "--iterations=20", "--sweep=seed=1,2,3,4,5");
  g_auto (Outcome) plain = cli_expect (0, sweep);
  g_auto (Outcome) dispatched = expect_of_processes (0, 3, sweep);

  for (int64_t id = 1; id <= 5; id++)
    assert_same_run (5 + id, id, 0);
}
END_TEST

/* The launcher starts its children in the order of their MPI ranks. */
static pid_t
find_process (GSubprocess *launcher, uint32_t process)
{
  const char *pid = g_subprocess_get_identifier (launcher);
  g_autofree char *path = g_strdup_printf ("/proc/%s/task/%s/children", pid, pid), *text = NULL;

  ck_assert (g_file_get_contents (path, &text, NULL, NULL));

  g_auto (GStrv) children = g_strsplit (g_strstrip (text), " ", -1);
  ck_assert_uint_gt (g_strv_length (children), process);
  return (pid_t) g_ascii_strtoll (children[process], NULL, 10);
}

static void
await_checkpoint (int64_t id)
{
  for (;; g_usleep (POLL_US))
    {
      g_autoptr (PltRun) run = load_run (id);

      ck_assert (run == NULL || !plt_status_is_over (run->record->status));
      if (run != NULL && plt_run_file (run, "checkpoint.safetensors") != NULL)
        return;
    }
}

/* The launcher may end before a process that it killed has let go of the run. */
static PltRun *
await_end (int64_t id)
{
  for (;; g_usleep (POLL_US))
    {
      g_autoptr (PltRun) run = load_run (id);

      if (plt_status_is_over (run->record->status))
        return g_steal_pointer (&run);
    }
}

/* So small a rate keeps rounding from growing over the many iterations before the signal. */
#define GENTLY "--optimizer=sgd", "--learning-rate=0.001"

START_TEST (a_process_that_is_stopped_or_killed_leaves_the_run_resumable)
{
  const bool is_killed = _i == 0;
  GSubprocess *launcher =
      start_processes (3, PLT_LIST (TRAINING, GENTLY, "--iterations=100000000"));

  await_checkpoint (1);
  kill (find_process (launcher, 2), is_killed ? SIGKILL : SIGTERM);

  g_auto (Outcome) ended = cli_wait (launcher);
  g_autoptr (PltRun) run = await_end (1);
  ck_assert_int_eq (ended.status, is_killed ? 128 + SIGKILL : 130);
  ck_assert_int_eq (run->record->status, is_killed ? PLT_STATUS_INTERRUPTED : PLT_STATUS_STOPPED);

  g_autofree char *iterations =
      g_strdup_printf ("--iterations=%zu", plt_run_matrix (run, PLT_MTRNN_LOSS)->n_rows + 10);
  g_auto (Outcome) resumed = expect_of_processes (0, 2, PLT_LIST ("resume", "1", iterations));
  CLI_QUIETLY (0, TRAINING, GENTLY, iterations);
  assert_same_run (1, 2, 1e-10);
}
END_TEST

START_TEST (stopping_process_0_stops_a_dispatched_sweep)
{
  GSubprocess *launcher = start_processes (
      2, PLT_LIST (TRAINING, GENTLY, "--iterations=100000000", "--sweep=seed=1,2,3"));

  await_checkpoint (2);
  kill (find_process (launcher, 0), SIGTERM);

  g_auto (Outcome) ended = cli_wait (launcher);
  ck_assert_int_eq (ended.status, 130);
  for (int64_t id = 1; id <= 3; id++)
    {
      g_autoptr (PltRun) run = load_run (id);

      ck_assert_int_eq (run->record->status, PLT_STATUS_STOPPED);
      ck_assert ((plt_run_matrix (run, PLT_MTRNN_LOSS) != NULL) == (id < 3));
    }
}
END_TEST

START_TEST (a_refusal_is_said_once)
{
  g_auto (Outcome) no_file = expect_of_processes (2, 3, PLT_LIST ("mtrnn", "absent.csv"));
  ck_assert_uint_eq (count_occurrences (no_file.err, "plateau-cli:"), 1);
  plt_assert_contains (no_file.err, "absent.csv");

  g_auto (Outcome) unshared = expect_of_processes (2, 2, PLT_LIST ("generate", "1"));
  plt_assert_contains (unshared.err, "cannot be shared out");
}
END_TEST

/* /proc/self/cwd is another folder for each process, as a path on a local disk is on a cluster. */
START_TEST (one_process_that_fails_ends_all_with_the_cause)
{
  const char *const command[] = { "mtrnn", "/proc/self/cwd/local.csv", NULL };

  plt_test_write ("local.csv", "x\n0\n1\n2\n");

  g_auto (Outcome) outcome =
      cli_wait (cli_start_through (PLT_LIST ("mpirun", "-n", "1", g_getenv ("PLATEAU_CLI"),
                                             command[0], command[1], ":", "-n", "1", "-wdir", "/"),
                                   command));
  g_autoptr (PltRun) run = load_run (1);
  ck_assert_int_eq (outcome.status, 2);
  ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
  plt_assert_contains (run->record->verdict, "Rank 1: ");
  plt_assert_contains (run->record->verdict, "local.csv");
}
END_TEST

START_TEST (processes_with_different_commands_are_refused)
{
  const char *const *two_programs =
      PLT_LIST ("mpirun", "-n", "1", g_getenv ("PLATEAU_CLI"), "devices", ":", "-n", "1");
  g_auto (Outcome) refused = cli_wait (cli_start_through (two_programs, PLT_LIST ("runs")));

  ck_assert_int_eq (refused.status, 2);
  plt_assert_contains (refused.err, "different commands");

  g_auto (Outcome) apart = cli_wait (cli_start_through (
      PLT_LIST ("env", "PLATEAU_MPI=0", "mpirun", "-n", "2"), PLT_LIST ("--version")));
  ck_assert_uint_eq (count_occurrences (apart.out, "plateau-cli"), 2);
}
END_TEST

void
plt_test_register (void)
{
  g_autofree char *launcher = g_find_program_in_path ("mpirun");
  g_autofree char *module =
      g_build_filename (g_getenv ("PLATEAU_MODULE_DIR"), "plateau-mpi.so", NULL);
  const char *lack =
      launcher != NULL && g_file_test (module, G_FILE_TEST_EXISTS) ? NULL : "there is no MPI";

  g_setenv ("OMPI_ALLOW_RUN_AS_ROOT", "1", true);
  g_setenv ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", true);
  g_setenv ("OMPI_MCA_rmaps_base_oversubscribe", "1", true);
  g_setenv ("OMPI_MCA_pml", "ob1", true); /* Looking for faster networks takes a second. */
  g_setenv ("LSAN_OPTIONS", "detect_leaks=0", true); /* Open MPI leaks. */

  plt_test_add_unless (processes_train_as_one_process_does, 1, lack);
  plt_test_add_unless (there_may_be_more_processes_than_sequences, 1, lack);
  plt_test_add_unless (processes_factorise_as_one_process_does, 3, lack);
  plt_test_add_unless (a_flaw_in_the_last_share_is_named_by_its_row_in_the_file, 1, lack);
  plt_test_add_unless (processes_derive_and_cut_as_one_process_does, 1, lack);
  plt_test_add_unless (processes_check_chains_as_one_process_does, 1, lack);
  plt_test_add_unless (processes_give_the_bits_of_as_many_threads, 1, lack);
  plt_test_add_unless (a_sweep_is_dispatched_whole, 1, lack);
  plt_test_add_unless (a_process_that_is_stopped_or_killed_leaves_the_run_resumable, 2, lack);
  plt_test_add_unless (stopping_process_0_stops_a_dispatched_sweep, 1, lack);
  plt_test_add_unless (a_refusal_is_said_once, 1, lack);
  plt_test_add_unless (one_process_that_fails_ends_all_with_the_cause, 1, lack);
  plt_test_add_unless (processes_with_different_commands_are_refused, 1, lack);
}
