/* A batch cut into shards or groups trains as the whole one does. */
#include "device/team-threads.h"
#include "job/job.h"
#include "mtrnn/network/fixture.h"
#include "mtrnn/train/kind.h"
#include "mtrnn/train/results.h"

#define N_ITERATIONS 6

/* Small and large networks take different routes through a GPU. */
static const struct
{
  size_t n_fast, n_batches, n_groups;
  bool has_gaps;
} cuts[] = { { 9, 1, 2, false },  { 9, 2, 3, false },   { 9, 2, 3, true },
             { 9, 1, 20, false }, { 300, 1, 3, false }, { 300, 3, 2, false } };

#define N_CUTS ((int32_t) G_N_ELEMENTS (cuts))

typedef struct
{
  PltMtrnnProblem *problem;
  PltPrecision precision;
  double losses[N_ITERATIONS + 1];
  double *gradient, *parameters;
} Training;

static void
clear_training (Training *training)
{
  g_free (training->gradient);
  g_free (training->parameters);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Training, clear_training)

static bool
train (PltTeam *team, void *data, GError **error)
{
  Training *training = data;

  training->problem->team = team;

  g_auto (PltFixture) fixture =
      plt_fixture_start (plt_test_device (), training->precision, training->problem);
  plt_fixture_advance (&fixture, N_ITERATIONS, training->losses);
  training->losses[N_ITERATIONS] = plt_fixture_evaluate (&fixture);
  training->gradient = plt_fixture_read (&fixture, PLT_MTRNN_GRADIENT);
  training->parameters = plt_fixture_read (&fixture, PLT_MTRNN_PARAMETERS);
  return true;
}

/* A team of one goes through every step of a sum, which on a GPU is NCCL's if that is installed. */
static void
compare_cut_with_whole (size_t index, PltArithmetic arithmetic, bool in_team)
{
  g_autoptr (PltMtrnnProblem) problem =
      plt_synthetic_problem_new ((PltSynthetic){ .shape = { 3, cuts[index].n_fast, 5, 7 },
                                                 .max_length = 14,
                                                 .shortening = 3,
                                                 .feedback = 0.9 });
  const size_t n_parameters =
      plt_mtrnn_n_parameter_rows (problem->shape) * plt_mtrnn_n_units (problem->shape);
  g_auto (Training) whole = { .problem = problem, .precision = arithmetic.precision }, cut = whole;
  g_autoptr (GError) error = NULL;

  if (cuts[index].has_gaps)
    plt_synthetic_problem_add_gaps (problem);
  problem->n_batches = cuts[index].n_batches;
  problem->learned |= PLT_LEARN_TIME_CONSTANTS;
  problem->products = arithmetic.products;
  problem->training.optimizer = PLT_OPTIMIZER_MOMENTUM;
  problem->training.max_gradient_norm = 0.01;
  train (NULL, &whole, NULL);
  problem->n_groups = cuts[index].n_groups;
  if (in_team)
    plt_team_run_threads (1, train, &cut, &error);
  else
    train (NULL, &cut, NULL);

  plt_assert_no_error (error);
  plt_assert_close ("losses", cut.losses, whole.losses, N_ITERATIONS + 1, arithmetic.tolerance);
  plt_assert_close ("gradient", cut.gradient, whole.gradient, n_parameters, arithmetic.tolerance);
  plt_assert_close ("parameters", cut.parameters, whole.parameters, n_parameters,
                    arithmetic.tolerance);
}

START_TEST (groups_add_up_to_the_batch)
{
  compare_cut_with_whole (_i % N_CUTS, plt_arithmetics[_i / N_CUTS], false);
}
END_TEST

START_TEST (groups_add_up_on_the_tensor_cores)
{
  compare_cut_with_whole (N_CUTS - 1, plt_arithmetics[PLT_N_PRECISIONS + _i], false);
}
END_TEST

START_TEST (a_team_of_one_trains_as_no_team_does)
{
  compare_cut_with_whole (N_CUTS - 1, plt_arithmetics[_i], true);
}
END_TEST

static PltRun *
train_strokes (const char *key, const char *value, const char *const *settings)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add_many (builder, "precision", "float64", "iterations", "30", "optimizer", "adam",
                           "device", plt_test_device_key (), key, value, NULL);
  g_strv_builder_addv (builder, (const char **) settings);

  g_auto (GStrv) all = g_strv_builder_end (builder);
  return plt_test_run (&plt_mtrnn_kind,
                       PLT_LIST (plt_test_path ("../resources/examples/strokes.csv")),
                       (const char *const *) all);
}

static void
assert_same_training (const PltRun *got, const PltRun *want)
{
  const char *const names[] = { PLT_MTRNN_LOSS, PLT_MTRNN_VALIDATION, PLT_MTRNN_CLOSED_LOOP };

  ck_assert_msg (got->record->status == PLT_STATUS_FINISHED, "%s", got->record->verdict);
  ck_assert_str_eq (got->record->ending, want->record->ending);
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    {
      const PltMatrix *a = plt_run_matrix (got, names[i]), *b = plt_run_matrix (want, names[i]);

      ck_assert ((a == NULL) == (b == NULL));
      if (a == NULL)
        continue;
      ck_assert_uint_eq (a->n_rows, b->n_rows);
      plt_assert_close (names[i], a->values, b->values, a->n_rows * a->n_columns, 1e-10);
    }
}

/* The file has six sequences. */
START_TEST (shards_give_the_plain_run)
{
  const struct
  {
    const char *more_shards;
    const char *const *settings;
  } teams[] = {
    { "0", PLT_LIST ("seed", "2") },
    { "0,0,0", PLT_LIST ("fast", "250", "learn-tau", "true") },
    { "0,0,0,0,0,0,0", PLT_LIST ("seed", "2") },
    { "0", PLT_LIST ("batch-size", "3") },
    { "0,0", PLT_LIST ("hold-out", "0.2", "validate-every", "7", "fit-iterations", "4") },
    { "0", PLT_LIST ("target-loss", "0.1") },

    /* With a smaller epsilon, SOAP magnifies the rounding of the sums. */
    { "0,0", PLT_LIST ("optimizer", "soap", "epsilon", "0.1", "fast", "9", "slow", "3") },
  };
  const bool is_cpu = g_str_equal (plt_test_device_key (), "cpu");
  g_autofree char *device =
      g_strconcat (is_cpu ? "cpu:0," : "cuda:0,", teams[_i].more_shards, NULL);
  g_autoptr (PltRun) plain = train_strokes ("name", "plain", teams[_i].settings);
  g_autoptr (PltRun) shared = train_strokes ("device", device, teams[_i].settings);

  assert_same_training (shared, plain);
  ck_assert_str_eq (shared->record->device, is_cpu ? "cpu" : device);
}
END_TEST

START_TEST (the_limit_that_a_refusal_names_gives_the_plain_run)
{
  const char *const *settings = PLT_LIST ("fast", "100");
  g_autoptr (PltRun) plain = train_strokes ("name", "plain", settings);
  g_autoptr (PltRun) refused = train_strokes ("memory-limit", "100kB", settings);
  g_auto (GStrv) parts =
      g_regex_split_simple ("needs (.*) of memory", refused->record->verdict, 0, 0);

  ck_assert_int_eq (refused->record->error_code, PLT_ERROR_MEMORY);
  ck_assert_uint_eq (g_strv_length (parts), 3);

  g_autoptr (PltRun) limited = train_strokes ("memory-limit", parts[1], settings);
  const GPtrArray *notices = limited->record->notices;
  assert_same_training (limited, plain);
  ck_assert_uint_gt (notices->len, 0);
  plt_assert_contains (g_ptr_array_index (notices, notices->len - 1), "groups of at most 1.");
}
END_TEST

static const PltMtrnnOps *roomy_ops;

static PltMtrnnSolver *
create_for_two_at_most (PltDevice *device, const PltMtrnnProblem *problem, GError **error)
{
  if (problem->shape.n_sequences <= 2 * problem->n_groups)
    return roomy_ops->create (device, problem, error);
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_MEMORY, "out of memory");
  return NULL;
}

/* As if another program had taken most of the memory that the device was said to have. */
static bool
run_short_of_memory (PltJob *job, const void *data, GError **error)
{
  static PltSolvers solvers;
  static PltMtrnnOps ops;
  PltDevice *device = plt_job_open_device (job, (PltCost){ 0 }, error);

  solvers = *device->solvers[plt_job_precision (job)];
  roomy_ops = solvers.mtrnn;
  ops = *roomy_ops;
  ops.create = create_for_two_at_most;
  solvers.mtrnn = &ops;
  device->solvers[plt_job_precision (job)] = &solvers;
  return plt_mtrnn_kind.run (job, data, error);
}

START_TEST (a_failed_allocation_gives_smaller_groups)
{
  static PltKind kind;
  const char *const *paths = PLT_LIST (plt_test_path ("../resources/examples/strokes.csv"));
  const char *const *settings = PLT_LIST ("device", plt_test_device_key (), "precision", "float64",
                                          "iterations", "10", "optimizer", "adam");

  kind = plt_mtrnn_kind;
  kind.run = run_short_of_memory;

  g_autoptr (PltRun) plain = plt_test_run (&plt_mtrnn_kind, paths, settings);
  g_autoptr (PltRun) grouped = plt_test_run (&kind, paths, settings);
  const GPtrArray *notices = grouped->record->notices;

  assert_same_training (grouped, plain);
  ck_assert_uint_gt (notices->len, 0);
  plt_assert_contains (g_ptr_array_index (notices, notices->len - 1), "Memory ran short");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (groups_add_up_to_the_batch, PLT_N_PRECISIONS * N_CUTS);
  plt_test_add_on_gpu (groups_add_up_on_the_tensor_cores, PLT_N_ARITHMETICS - PLT_N_PRECISIONS);
  plt_test_add_on_devices (a_team_of_one_trains_as_no_team_does, PLT_N_PRECISIONS);
  plt_test_add_for_jobs (shards_give_the_plain_run, 7, false);
  plt_test_add_for_jobs (a_failed_allocation_gives_smaller_groups, 1, false);
  plt_test_add_for_jobs (the_limit_that_a_refusal_names_gives_the_plain_run, 1, false);
}
