/* The solvers of every device against PyTorch's autograd and optimisers. */
#include "mtrnn/network/choices.h"
#include "mtrnn/network/fixture.h"

static const char *const cases[] = {
  "mtrnn/tanh_mse",      "mtrnn/feedback_mix", "mtrnn/aquila_ragged",
  "mtrnn/closed_delay2", "mtrnn/sigmoid_bce",  "mtrnn/softmax_kl",
};

#define N_CASES ((int32_t) G_N_ELEMENTS (cases))
#define N_UPDATES 5

/* Joins four arrays of a case. */
static double *
join_parameters (const char *folder, const char *prefix, const char *tau_name)
{
  g_autofree char *weights = g_strconcat (prefix, "W", NULL);
  g_autofree char *biases = g_strconcat (prefix, "b", NULL);
  g_autofree char *states = g_strconcat (prefix, "init", NULL);
  GArray *values = g_array_new (false, false, sizeof (double));

  for (const char *const *name = PLT_LIST (weights, biases, tau_name, states); *name; name++)
    g_array_append_vals (values, plt_test_array (folder, *name)->values,
                         plt_test_array (folder, *name)->n_values);
  return (double *) g_array_free (values, false);
}

/* Takes @columns of an array of sequence x step x column, for the steps that exist. A sequence has
 * @n_fewer steps in it than in the data. */
static double *
join_steps (const PltTestArray *array, const size_t *starts, size_t n_fewer, PltUnitRange columns)
{
  GArray *values = g_array_new (false, false, sizeof (double));

  for (size_t s = 0; s < array->shape[0]; s++)
    for (size_t t = 0; t + n_fewer < starts[s + 1] - starts[s]; t++)
      g_array_append_vals (
          values, array->values + (s * array->shape[1] + t) * array->shape[2] + columns.first,
          columns.end - columns.first);
  return (double *) g_array_free (values, false);
}

static int32_t
find_choice (JsonObject *settings, const char *key, const PltChoice *choices)
{
  g_autofree char *text =
      g_strdelimit (g_strdup (json_object_get_string_member (settings, key)), "_", '-');
  int32_t i = 0;

  while (!g_str_equal (choices[i].key, text))
    i++;
  return i;
}

static PltMtrnnProblem *
load_case (const char *folder)
{
  JsonObject *settings = plt_test_case (folder);
  JsonArray *lengths = json_object_get_array_member (settings, "lengths");
  JsonArray *groups = json_object_get_array_member (settings, "groups");
  const PltMtrnnShape shape = { json_object_get_int_member (settings, "io"),
                                json_object_get_int_member (settings, "fast"),
                                json_object_get_int_member (settings, "slow"),
                                json_array_get_length (lengths) };
  PltMtrnnProblem *problem = g_new (PltMtrnnProblem, 1);
  size_t *starts = g_new0 (size_t, shape.n_sequences + 1);
  size_t *group_sizes = g_new (size_t, json_array_get_length (groups));
  double *feedback = g_new (double, shape.n_io);

  for (size_t s = 0; s < shape.n_sequences; s++)
    starts[s + 1] = starts[s] + json_array_get_int_element (lengths, s);
  for (size_t g = 0; g < json_array_get_length (groups); g++)
    group_sizes[g] = json_array_get_int_element (groups, g);
  for (size_t i = 0; i < shape.n_io; i++)
    feedback[i] = json_object_get_double_member (settings, "feedback");
  *problem = (PltMtrnnProblem){
    .shape = shape,
    .model = { .context.activation = find_choice (settings, "context", plt_activation_choices),
               .output = find_choice (settings, "output", plt_output_choices),
               .n_groups = json_array_get_length (groups),
               .loss = find_choice (settings, "loss", plt_mtrnn_loss_choices),
               .delay = json_object_get_int_member (settings, "delay"),
               .init_mode = find_choice (settings, "init_mode", plt_init_mode_choices) },
    .group_sizes = group_sizes,
    .parameters = join_parameters (folder, "", "tau"),
    .starts = starts,
    .data =
        join_steps (plt_test_array (folder, "data"), starts, 0, (PltUnitRange){ 0, shape.n_io }),
    .feedback = feedback,
    .n_batches = 1,
    .learned = PLT_LEARN_WEIGHTS
               | (json_object_get_boolean_member (settings, "learn_init") ? PLT_LEARN_STATES : 0),
    .training = { .schedule = PLT_SCHEDULE_CONSTANT, .momentum = 0.9 },
  };
  return problem;
}

static void
assert_outputs (const PltFixture *fixture, const PltTestArray *activity, double tolerance)
{
  const PltMtrnnProblem *problem = fixture->problem;
  const size_t n_io = problem->shape.n_io, delay = problem->model.delay;
  g_autofree double *got = plt_fixture_read (fixture, PLT_MTRNN_OUTPUTS);
  g_autofree double *want = g_memdup2 (problem->data, fixture->n_rows * n_io * sizeof (double));

  for (size_t s = 0; s < problem->shape.n_sequences; s++)
    for (size_t t = 1, row = problem->starts[s] + delay; row < problem->starts[s + 1]; t++, row++)
      memcpy (want + row * n_io, activity->values + (s * activity->shape[1] + t) * fixture->n_units,
              n_io * sizeof (double));
  plt_assert_close ("outputs", got, want, fixture->n_rows * n_io, tolerance);
}

static void
assert_steps (const PltFixture *fixture, PltMtrnnArray array, const PltTestArray *reference,
              size_t first_unit, double tolerance)
{
  const PltMtrnnProblem *problem = fixture->problem;
  const size_t n_fewer = problem->model.delay - 1;
  const size_t n_steps = fixture->n_rows - problem->shape.n_sequences * n_fewer;
  g_autofree double *got = plt_fixture_read (fixture, array);
  g_autofree double *want = join_steps (reference, problem->starts, n_fewer,
                                        (PltUnitRange){ first_unit, fixture->n_units });

  plt_assert_close (array == PLT_MTRNN_CONTEXT ? "context" : "potentials", got, want,
                    n_steps * (fixture->n_units - first_unit), tolerance);
}

static void
check_passes (const char *folder, PltArithmetic arithmetic)
{
  const double tolerance = arithmetic.tolerance;
  g_autoptr (PltMtrnnProblem) problem = load_case (folder);
  g_autofree double *want = join_parameters (folder, "grad_", "grad_tau");

  problem->learned |= PLT_LEARN_TIME_CONSTANTS;
  problem->products = arithmetic.products;

  g_auto (PltFixture) fixture =
      plt_fixture_start (plt_test_device (), arithmetic.precision, problem);
  const double loss = plt_fixture_evaluate (&fixture);
  plt_assert_close ("loss", &loss, plt_test_array (folder, "loss")->values, 1, tolerance);
  assert_outputs (&fixture, plt_test_array (folder, "activity"), tolerance);
  assert_steps (&fixture, PLT_MTRNN_CONTEXT, plt_test_array (folder, "activity"),
                problem->shape.n_io, tolerance);
  assert_steps (&fixture, PLT_MTRNN_POTENTIALS, plt_test_array (folder, "potential"), 0, tolerance);

  plt_fixture_advance (&fixture, 1, NULL);
  g_autofree double *got = plt_fixture_read (&fixture, PLT_MTRNN_GRADIENT);
  plt_fixture_assert_close (&fixture, got, want, tolerance, 0);
}

START_TEST (passes_match_the_reference)
{
  check_passes (cases[_i % N_CASES], plt_arithmetics[_i / N_CASES]);
}
END_TEST

START_TEST (tensor_core_passes_match_the_reference)
{
  check_passes (cases[_i % N_CASES], plt_arithmetics[PLT_N_PRECISIONS + _i / N_CASES]);
}
END_TEST

/* The cases use each optimiser's usual constants. */
static void
check_optimizer (const char *folder, PltArithmetic arithmetic, PltOptimizer optimizer)
{
  const char *name = plt_optimizer_choices[optimizer].key;
  JsonObject *settings = json_object_get_object_member (
      json_object_get_object_member (plt_test_case (folder), "optimisers"), name);
  g_autoptr (PltMtrnnProblem) problem = load_case (folder);
  g_autofree char *prefix = g_strconcat (name, "_", NULL);
  g_autofree char *loss_name = g_strconcat (name, "_loss", NULL);
  double losses[N_UPDATES + 1];

  problem->training.optimizer = optimizer;
  problem->training.rate = json_object_get_double_member (settings, "lr");

  g_auto (PltFixture) fixture =
      plt_fixture_start (plt_test_device (), arithmetic.precision, problem);
  plt_fixture_advance (&fixture, N_UPDATES, losses);
  losses[N_UPDATES] = plt_fixture_evaluate (&fixture);

  g_autofree double *got = plt_fixture_read (&fixture, PLT_MTRNN_PARAMETERS);
  g_autofree double *want = join_parameters (folder, prefix, "tau");
  plt_assert_close (loss_name, losses, plt_test_array (folder, loss_name)->values, N_UPDATES + 1,
                    arithmetic.tolerance_after_updates);
  plt_fixture_assert_close (&fixture, got, want, arithmetic.tolerance_after_updates, 0);
}

START_TEST (optimizers_match_the_reference)
{
  for (PltOptimizer optimizer = 0; optimizer < PLT_N_ELEMENTWISE_OPTIMIZERS; optimizer++)
    check_optimizer (cases[_i % N_CASES], plt_arithmetics[_i / N_CASES], optimizer);
}
END_TEST

static const PltTestArray *
operator_array (const char *operator_name, const char *part)
{
  g_autofree char *name = g_strconcat (operator_name, "_", part, NULL);

  return plt_test_array ("mtrnn/operators", g_strdelimit (name, "-", '_'));
}

/* A network of no weights and no leak, and sequences of two rows of zeros. */
static PltMtrnnProblem *
blank_problem (PltMtrnnShape shape, PltMtrnnModel model)
{
  PltMtrnnProblem *problem =
      plt_synthetic_problem_new ((PltSynthetic){ .shape = shape, .max_length = 2, .model = model });
  const size_t n = plt_mtrnn_n_units (shape);

  for (size_t i = 0; i < plt_mtrnn_n_parameter_rows (shape) * n; i++)
    ((double *) problem->parameters)[i] = i / n == plt_mtrnn_tau_row (shape);
  memset ((double *) problem->data, 0, 2 * shape.n_sequences * shape.n_io * sizeof (double));
  return problem;
}

/* The fast units start at x, and reach the one output with weights dy. Its target makes its error
 * 1, so the gradient of the initial state is dx. The bias keeps the output off its flat ends. */
START_TEST (activations_match_the_reference)
{
  const PltArithmetic arithmetic = plt_arithmetics[_i / PLT_N_ACTIVATIONS];
  const PltActivation activation = _i % PLT_N_ACTIVATIONS;
  const char *name = plt_activation_choices[activation].key;
  const size_t n = operator_array (name, "x")->n_values;
  const double *y = operator_array (name, "y")->values, *dy = operator_array (name, "dy")->values;
  const PltMtrnnShape shape = { 1, n, 0, 1 };
  g_autoptr (PltMtrnnProblem) problem = blank_problem (
      shape, (PltMtrnnModel){ .context.activation = activation, .loss = PLT_MTRNN_HALF_SSE });
  double *parameters = (double *) problem->parameters;
  const size_t state = plt_mtrnn_state_row (shape, 0) * (n + 1) + 1;

  memcpy (parameters + state, operator_array (name, "x")->values, n * sizeof (double));
  memcpy (parameters + 1, dy, n * sizeof (double));
  for (size_t i = 0; i < n; i++)
    parameters[plt_mtrnn_bias_row (shape) * (n + 1)] -= y[i] * dy[i];
  ((double *) problem->data)[1] = -1;

  g_auto (PltFixture) fixture =
      plt_fixture_start (plt_test_device (), arithmetic.precision, problem);
  plt_fixture_advance (&fixture, 1, NULL);

  g_autofree double *context = plt_fixture_read (&fixture, PLT_MTRNN_CONTEXT);
  g_autofree double *gradient = plt_fixture_read (&fixture, PLT_MTRNN_GRADIENT);
  plt_assert_close ("y", context, y, n, arithmetic.tolerance);
  plt_assert_close ("dx", gradient + state, operator_array (name, "dx")->values, n,
                    arithmetic.tolerance);
}
END_TEST

/* The biases are x, and the targets y - dy, so the gradient of the biases is dx. */
START_TEST (softmax_matches_the_reference)
{
  const PltArithmetic arithmetic = plt_arithmetics[_i];
  const PltTestArray *x = operator_array ("softmax", "x");
  const double *y = operator_array ("softmax", "y")->values;
  const size_t n = x->n_values, biases = (n + 1) * (n + 1);
  g_autoptr (PltMtrnnProblem) problem =
      blank_problem ((PltMtrnnShape){ n, 1, 0, 1 }, (PltMtrnnModel){ .output = PLT_OUTPUT_SOFTMAX,
                                                                     .n_groups = x->shape[0],
                                                                     .loss = PLT_MTRNN_HALF_SSE });

  memcpy ((double *) problem->parameters + biases, x->values, n * sizeof (double));
  for (size_t i = 0; i < n; i++)
    ((double *) problem->data)[n + i] = y[i] - operator_array ("softmax", "dy")->values[i];

  g_auto (PltFixture) fixture =
      plt_fixture_start (plt_test_device (), arithmetic.precision, problem);
  plt_fixture_advance (&fixture, 1, NULL);

  g_autofree double *outputs = plt_fixture_read (&fixture, PLT_MTRNN_OUTPUTS);
  g_autofree double *gradient = plt_fixture_read (&fixture, PLT_MTRNN_GRADIENT);
  plt_assert_close ("y", outputs + n, y, n, arithmetic.tolerance);
  plt_assert_close ("dx", gradient + biases, operator_array ("softmax", "dx")->values, n,
                    arithmetic.tolerance);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (passes_match_the_reference, N_CASES * PLT_N_PRECISIONS);
  plt_test_add_on_gpu (tensor_core_passes_match_the_reference,
                       N_CASES * (PLT_N_ARITHMETICS - PLT_N_PRECISIONS));
  plt_test_add_on_devices (optimizers_match_the_reference, N_CASES * PLT_N_PRECISIONS);
  plt_test_add_on_devices (activations_match_the_reference, PLT_N_ACTIVATIONS * PLT_N_PRECISIONS);
  plt_test_add_on_devices (softmax_matches_the_reference, PLT_N_PRECISIONS);
}
