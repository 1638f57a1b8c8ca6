/* The solvers of every device, against PyTorch's autograd and against plain loops. */
#include "cpu/device.h"
#include "mtrnn/plain.h"
#include "mtrnn/synthetic.h"
#include "support/test.h"

static const double pass_tolerance[] = { [PLT_FLOAT32] = 2e-5, [PLT_FLOAT64] = 1e-10 };
static const double update_tolerance[] = { [PLT_FLOAT32] = 2e-4, [PLT_FLOAT64] = 1e-10 };
static const char *const reference_cases[] = { "mtrnn/tanh_mse", "mtrnn/feedback_mix" };

/* A solver whose every failure fails the test. */
typedef struct
{
  const PltMtrnnOps *ops;
  PltMtrnnSolver *solver;
  const PltMtrnnProblem *problem;
  size_t n_units, n_parameters, n_rows;
  int64_t iteration;
  PltHalt halt;
} Trial;

static Trial
start_on (PltDevice *device, PltPrecision precision, const PltMtrnnProblem *problem)
{
  g_autoptr (GError) error = NULL;
  Trial trial = { .ops = device->solvers[precision]->mtrnn, .problem = problem };

  trial.n_units = plt_mtrnn_n_units (problem->shape);
  trial.n_parameters = plt_mtrnn_n_parameter_rows (problem->shape) * trial.n_units;
  trial.n_rows = problem->starts[problem->shape.n_sequences];
  trial.solver = trial.ops->create (device, problem, &error);
  plt_assert_no_error (error);
  return trial;
}

static void
trial_clear (Trial *trial)
{
  trial->ops->free (trial->solver);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trial, trial_clear)

/* Puts the loss of iteration k in @losses[k]. */
static void
advance (Trial *trial, int64_t n_iterations, double *losses)
{
  g_autoptr (GError) error = NULL;
  g_autofree PltPoint *points = g_new (PltPoint, n_iterations + 1);
  PltAdvance call = { .max_iterations = n_iterations, .points = points };

  trial->ops->advance (trial->solver, &call, &error);
  plt_assert_no_error (error);
  for (size_t i = 0; i < call.n_points; i++)
    {
      ck_assert_int_eq (points[i].iteration, trial->iteration);
      losses[trial->iteration++] = points[i].objective;
    }
  ck_assert_int_eq (call.iteration, trial->iteration);
  trial->halt = call.halt;
}

static double
evaluate (const Trial *trial, double feedback)
{
  g_autoptr (GError) error = NULL;
  double loss = NAN;

  trial->ops->evaluate (trial->solver, feedback, &loss, &error);
  plt_assert_no_error (error);
  return loss;
}

static double *
read_array (const Trial *trial, PltMtrnnArray array)
{
  g_autoptr (GError) error = NULL;
  double *values = g_new (double, MAX (trial->n_parameters, trial->n_rows * trial->n_units));

  trial->ops->read (trial->solver, array, values, &error);
  plt_assert_no_error (error);
  return values;
}

/* The weights, the biases and the initial states are each held to their own scale. */
static void
assert_parameters_close (const Trial *trial, const double *got, const double *want,
                         double tolerance)
{
  const size_t n = trial->n_units, states = (n + 1) * n;

  plt_assert_close ("W", got, want, n * n, tolerance);
  plt_assert_close ("b", got + n * n, want + n * n, n, tolerance);
  plt_assert_close ("init", got + states, want + states, trial->n_parameters - states, tolerance);
}

/* Joins the arrays PREFIXW, PREFIXb and PREFIXinit of a case. */
static double *
reference_parameters (const char *folder, const char *prefix)
{
  static const char *const parts[] = { "W", "b", "init" };
  GArray *values = g_array_new (false, false, sizeof (double));

  for (size_t i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      g_autofree char *name = g_strconcat (prefix, parts[i], NULL);
      const PltTestArray *part = plt_test_array (folder, name);

      g_array_append_vals (values, part->values, part->n_values);
    }
  return (double *) g_array_free (values, false);
}

/* Takes @columns of the steps that exist from an array of sequence x step x column. */
static double *
reference_rows (const PltTestArray *array, const size_t *starts, PltUnitRange columns)
{
  GArray *values = g_array_new (false, false, sizeof (double));

  for (size_t s = 0; s < array->shape[0]; s++)
    for (size_t t = 0; t < starts[s + 1] - starts[s]; t++)
      g_array_append_vals (
          values, array->values + (s * array->shape[1] + t) * array->shape[2] + columns.first,
          columns.end - columns.first);
  return (double *) g_array_free (values, false);
}

static PltMtrnnProblem *
reference_problem (const char *folder)
{
  JsonObject *settings = plt_test_case (folder);
  JsonArray *lengths = json_object_get_array_member (settings, "lengths");
  const PltMtrnnShape shape = { json_object_get_int_member (settings, "io"),
                                json_object_get_int_member (settings, "fast"),
                                json_object_get_int_member (settings, "slow"),
                                json_array_get_length (lengths) };
  const PltTestArray *tau = plt_test_array (folder, "tau");
  PltMtrnnProblem *problem = g_new (PltMtrnnProblem, 1);
  size_t *starts = g_new0 (size_t, shape.n_sequences + 1);

  for (size_t s = 0; s < shape.n_sequences; s++)
    starts[s + 1] = starts[s] + json_array_get_int_element (lengths, s);
  *problem = (PltMtrnnProblem){
    .shape = shape,
    .activation = PLT_ACTIVATION_TANH,
    .time_constants = g_memdup2 (tau->values, tau->n_values * sizeof (double)),
    .parameters = reference_parameters (folder, ""),
    .starts = starts,
    .data =
        reference_rows (plt_test_array (folder, "data"), starts, (PltUnitRange){ 0, shape.n_io }),
    .feedback = json_object_get_double_member (settings, "feedback"),
    .training = { .schedule = PLT_SCHEDULE_CONSTANT, .momentum = 0.9 },
  };
  return problem;
}

START_TEST (activities_match_the_reference)
{
  const char *folder = reference_cases[_i / 2];
  const double tolerance = pass_tolerance[_i % 2];
  g_autoptr (PltMtrnnProblem) problem = reference_problem (folder);
  g_auto (Trial) trial = start_on (plt_test_device (), _i % 2, problem);
  const size_t n_io = problem->shape.n_io, *starts = problem->starts;
  const PltTestArray *activity = plt_test_array (folder, "activity");
  const double loss = evaluate (&trial, problem->feedback);
  g_autofree double *outputs = read_array (&trial, PLT_MTRNN_OUTPUTS);
  g_autofree double *context = read_array (&trial, PLT_MTRNN_CONTEXT);
  g_autofree double *want_outputs = reference_rows (activity, starts, (PltUnitRange){ 0, n_io });
  g_autofree double *want_context =
      reference_rows (activity, starts, (PltUnitRange){ n_io, trial.n_units });

  for (size_t s = 0; s < problem->shape.n_sequences; s++)
    memcpy (want_outputs + starts[s] * n_io, problem->data + starts[s] * n_io,
            n_io * sizeof (double));
  plt_assert_close ("loss", &loss, plt_test_array (folder, "loss")->values, 1, tolerance);
  plt_assert_close ("outputs", outputs, want_outputs, trial.n_rows * n_io, tolerance);
  plt_assert_close ("context", context, want_context, trial.n_rows * (trial.n_units - n_io),
                    tolerance);
}
END_TEST

START_TEST (gradient_matches_the_reference)
{
  const char *folder = reference_cases[_i / 2];
  g_autoptr (PltMtrnnProblem) problem = reference_problem (folder);
  g_auto (Trial) trial = start_on (plt_test_device (), _i % 2, problem);
  g_autofree double *want = reference_parameters (folder, "grad_");
  double loss;

  advance (&trial, 1, &loss);

  g_autofree double *got = read_array (&trial, PLT_MTRNN_GRADIENT);
  assert_parameters_close (&trial, got, want, pass_tolerance[_i % 2]);
}
END_TEST

START_TEST (optimizers_match_the_reference)
{
  static const char *const names[] = {
    [PLT_OPTIMIZER_ADAM] = "adam", [PLT_OPTIMIZER_MOMENTUM] = "momentum"
  };
  const char *folder = reference_cases[_i / 2 % 2], *name = names[_i / 4];
  JsonObject *settings = json_object_get_object_member (
      json_object_get_object_member (plt_test_case (folder), "optimisers"), name);
  g_autoptr (PltMtrnnProblem) problem = reference_problem (folder);
  g_autofree char *prefix = g_strconcat (name, "_", NULL);
  g_autofree char *loss_name = g_strconcat (name, "_loss", NULL);
  double losses[6];

  problem->training.optimizer = _i / 4;
  problem->training.rate = json_object_get_double_member (settings, "lr");

  g_auto (Trial) trial = start_on (plt_test_device (), _i % 2, problem);
  advance (&trial, 5, losses);
  losses[5] = evaluate (&trial, problem->feedback);

  g_autofree double *got = read_array (&trial, PLT_MTRNN_PARAMETERS);
  g_autofree double *want = reference_parameters (folder, prefix);
  assert_parameters_close (&trial, got, want, update_tolerance[_i % 2]);
  plt_assert_close ("losses", losses, plt_test_array (folder, loss_name)->values, 6,
                    update_tolerance[_i % 2]);
}
END_TEST

/* Either side of each size at which a GPU changes kernel, and of its stages of 16 steps. */
static const struct
{
  PltMtrnnShape shape;
  size_t max_length, shortening;
  PltActivation activation;
  double feedback;
} awkward[] = {
  { { 1, 1, 0, 1 }, 2, 0, PLT_ACTIVATION_TANH, 0.9 },
  { { 1, 2, 1, 1100 }, 4, 1, PLT_ACTIVATION_TANH, 0.5 },
  { { 70, 1, 25, 5 }, 18, 1, PLT_ACTIVATION_SIGMOID, 1 },
  { { 3, 30, 64, 9 }, 35, 11, PLT_ACTIVATION_TANH, 0.9 },
  { { 16, 80, 32, 2 }, 33, 1, PLT_ACTIVATION_SIGMOID, 0 },
  { { 5, 101, 23, 3 }, 20, 9, PLT_ACTIVATION_TANH, 1 },
  { { 33, 127, 32, 2 }, 17, 15, PLT_ACTIVATION_TANH, 0.9 },
  { { 2, 150, 41, 6 }, 9, 3, PLT_ACTIVATION_SIGMOID, 0.9 },
  { { 37, 801, 195, 3 }, 5, 3, PLT_ACTIVATION_TANH, 0.9 },
};

/* The second iteration is the one compared, so that anything left over from the first shows. */
START_TEST (awkward_sizes_match_plain_loops)
{
  const double tolerance = pass_tolerance[_i % 2];
  g_autoptr (PltMtrnnProblem) problem = plt_synthetic_problem_new (
      awkward[_i / 2].shape, awkward[_i / 2].max_length, awkward[_i / 2].shortening,
      awkward[_i / 2].activation, awkward[_i / 2].feedback);
  g_auto (Trial) trial = start_on (plt_test_device (), _i % 2, problem);
  const size_t n_outputs = trial.n_rows * problem->shape.n_io;
  g_autofree double *want_outputs = g_new (double, n_outputs);
  g_autofree double *want_gradient = g_new (double, trial.n_parameters);
  PltMtrnnProblem moved = *problem;
  double losses[2];

  advance (&trial, 1, losses);
  evaluate (&trial, problem->feedback);

  g_autofree double *outputs = read_array (&trial, PLT_MTRNN_OUTPUTS);
  g_autofree double *parameters = read_array (&trial, PLT_MTRNN_PARAMETERS);
  moved.parameters = parameters;
  advance (&trial, 1, losses);

  g_autofree double *gradient = read_array (&trial, PLT_MTRNN_GRADIENT);
  const double want_loss = plt_plain_mtrnn (&moved, want_outputs, want_gradient);
  plt_assert_close ("loss", &losses[1], &want_loss, 1, tolerance);
  plt_assert_close ("outputs", outputs, want_outputs, n_outputs, tolerance);
  assert_parameters_close (&trial, gradient, want_gradient, tolerance);
}
END_TEST

/* Without momentum, a clipped update is as long as the rate times the limit. */
START_TEST (clipped_updates_follow_the_cosine)
{
  static const double shares[] = { 1, 0.7525, 0.2575 };
  g_autoptr (PltMtrnnProblem) problem =
      plt_synthetic_problem_new ((PltMtrnnShape){ 2, 7, 3, 2 }, 12, 1, PLT_ACTIVATION_TANH, 0.9);
  double losses[G_N_ELEMENTS (shares)];

  problem->training = (PltTraining){ .optimizer = PLT_OPTIMIZER_MOMENTUM,
                                     .rate = 0.5,
                                     .schedule = PLT_SCHEDULE_COSINE,
                                     .n_iterations = G_N_ELEMENTS (shares),
                                     .max_gradient_norm = 0.01 };

  g_auto (Trial) trial = start_on (plt_test_device (), PLT_FLOAT64, problem);
  for (size_t k = 0; k < G_N_ELEMENTS (shares); k++)
    {
      g_autofree double *before = read_array (&trial, PLT_MTRNN_PARAMETERS);
      double squares = 0;

      advance (&trial, 1, losses);

      g_autofree double *after = read_array (&trial, PLT_MTRNN_PARAMETERS);
      for (size_t i = 0; i < trial.n_parameters; i++)
        squares += pow (after[i] - before[i], 2);
      ck_assert_double_eq_tol (sqrt (squares) / (0.5 * 0.01), shares[k], 1e-4);
    }
}
END_TEST

static void
assert_same_training (const Trial *a, const double *a_losses, const Trial *b,
                      const double *b_losses)
{
  g_autofree double *a_parameters = read_array (a, PLT_MTRNN_PARAMETERS);
  g_autofree double *b_parameters = read_array (b, PLT_MTRNN_PARAMETERS);

  ck_assert_int_eq (a->iteration, b->iteration);
  plt_assert_close ("losses", a_losses, b_losses, a->iteration, 0);
  plt_assert_close ("parameters", a_parameters, b_parameters, a->n_parameters, 0);
}

/* The long run passes the end of a GPU's ring of losses. */
START_TEST (pauses_and_evaluations_change_nothing)
{
  const int64_t n_iterations = _i == 0 ? 1030 : 6;
  g_autoptr (PltMtrnnProblem) problem = plt_synthetic_problem_new (
      (PltMtrnnShape){ 2, _i == 0 ? 3 : 200, 2, 2 }, 4, 1, PLT_ACTIVATION_TANH, 0.9);
  g_auto (Trial) whole = start_on (plt_test_device (), PLT_FLOAT32, problem);
  g_auto (Trial) cut = start_on (plt_test_device (), PLT_FLOAT32, problem);
  g_autofree double *whole_losses = g_new (double, n_iterations);
  g_autofree double *cut_losses = g_new (double, n_iterations);

  advance (&whole, n_iterations, whole_losses);
  advance (&cut, 1, cut_losses);
  evaluate (&cut, 1);
  advance (&cut, n_iterations - 3, cut_losses);
  evaluate (&cut, 0);
  advance (&cut, 2, cut_losses);
  ck_assert_int_eq (whole.iteration, n_iterations);
  assert_same_training (&whole, whole_losses, &cut, cut_losses);
}
END_TEST

START_TEST (thread_count_changes_nothing)
{
  g_autoptr (PltMtrnnProblem) problem = plt_synthetic_problem_new (
      (PltMtrnnShape){ 3, 250, 20, 13 }, 12, 1, PLT_ACTIVATION_TANH, 0.9);
  g_autoptr (PltDevice) one = plt_cpu_open (plt_cpu_best_isa (), 1);
  g_autoptr (PltDevice) five = plt_cpu_open (plt_cpu_best_isa (), 5);
  g_auto (Trial) alone = start_on (one, _i, problem);
  g_auto (Trial) shared = start_on (five, _i, problem);
  double alone_losses[4], shared_losses[4];

  advance (&alone, 4, alone_losses);
  advance (&shared, 4, shared_losses);
  assert_same_training (&alone, alone_losses, &shared, shared_losses);
}
END_TEST

START_TEST (overflow_halts_for_good)
{
  g_autoptr (PltMtrnnProblem) problem = plt_synthetic_problem_new (
      (PltMtrnnShape){ 2, _i == 0 ? 9 : 200, 3, 2 }, 6, 1, PLT_ACTIVATION_TANH, 0.9);
  double losses[10];

  problem->training.rate = 1e39;

  g_auto (Trial) trial = start_on (plt_test_device (), PLT_FLOAT32, problem);
  for (int32_t i = 0; i < 2; i++)
    {
      advance (&trial, 5, losses);
      ck_assert_int_eq (trial.halt, PLT_HALT_NOT_FINITE);
      ck_assert_int_eq (trial.iteration, 1);
    }
}
END_TEST

START_TEST (network_too_large_is_refused)
{
  const PltMtrnnProblem problem = { .shape = { 1, 5000000, 0, 1 }, .starts = (size_t[]){ 0, 2 } };
  PltDevice *device = plt_test_device ();
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (device->solvers[PLT_FLOAT32]->mtrnn->create (device, &problem, &error));
  ck_assert (g_error_matches (error, PLT_ERROR, PLT_ERROR_MEMORY));
}
END_TEST

void
plt_test_register (void)
{
  const int32_t n_cases = G_N_ELEMENTS (reference_cases) * PLT_N_PRECISIONS;

  plt_test_add_on_devices (activities_match_the_reference, n_cases);
  plt_test_add_on_devices (gradient_matches_the_reference, n_cases);
  plt_test_add_on_devices (optimizers_match_the_reference, 2 * n_cases);
  plt_test_add_on_devices (awkward_sizes_match_plain_loops,
                           G_N_ELEMENTS (awkward) * PLT_N_PRECISIONS);
  plt_test_add_on_devices (clipped_updates_follow_the_cosine, 1);
  plt_test_add_on_devices (pauses_and_evaluations_change_nothing, 2);
  plt_test_add_on_devices (overflow_halts_for_good, 2);
  plt_test_add_on_devices (network_too_large_is_refused, 1);
  plt_test_add (thread_count_changes_nothing, PLT_N_PRECISIONS);
}
