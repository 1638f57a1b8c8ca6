/* The solvers of every device, against plain loops and against themselves. */
#include "cpu/device.h"
#include "mtrnn/network/fixture.h"
#include "mtrnn/network/plain.h"

#define SIGMOIDS .context.activation = PLT_ACTIVATION_SIGMOID, .output = PLT_OUTPUT_SIGMOID
#define SOFTMAX(n) .output = PLT_OUTPUT_SOFTMAX, .n_groups = (n)
#define CONTEXT(name) .context.activation = PLT_ACTIVATION_##name

/* Either side of each size at which a GPU changes kernel, and of its stages of 16 steps; then every
 * option in each kernel. Many sequences or a wide softmax make a GPU go step by step. */
static const struct
{
  PltSynthetic recipe;
  size_t n_batches;
} awkward[] = {
  { { { 1, 1, 0, 1 }, 2, 0, { CONTEXT (TANH) }, 0.9, false }, 1 },
  { { { 1, 2, 1, 1100 }, 4, 1, { CONTEXT (TANH) }, 0.5, false }, 1 },
  { { { 70, 1, 25, 5 }, 18, 1, { SIGMOIDS }, 1, false }, 1 },
  { { { 3, 30, 64, 9 }, 35, 11, { CONTEXT (TANH) }, 0.9, true }, 2 },
  { { { 16, 80, 32, 2 }, 33, 1, { SIGMOIDS }, 0, false }, 1 },
  { { { 5, 101, 23, 3 }, 20, 9, { CONTEXT (TANH) }, 1, false }, 1 },
  { { { 33, 127, 32, 2 }, 17, 15, { CONTEXT (TANH) }, 0.9, false }, 1 },
  { { { 2, 150, 41, 6 }, 9, 3, { SIGMOIDS }, 0.9, false }, 1 },
  { { { 37, 801, 195, 3 }, 5, 3, { CONTEXT (TANH) }, 0.9, false }, 1 },
  { { { 5, 1003, 20, 10 }, 12, 9, { CONTEXT (TANH), .delay = 2 }, 0.9, true }, 2 },
  { { { 4, 9, 3, 7 }, 40, 7, { CONTEXT (RELU), .delay = 19 }, 0.9, true }, 3 },
  { { { 4, 9, 3, 2 }, 9, 1, { CONTEXT (LEAKY_RELU), .loss = PLT_MTRNN_HALF_SSE }, 1, false }, 2 },
  { { { 70, 60, 20, 3 }, 19, 2, { SOFTMAX (7), .loss = PLT_MTRNN_KL }, 0.9, true }, 1 },
  { { { 11, 9, 3, 3 }, 9, 2, { CONTEXT (ELU), SOFTMAX (3), .delay = 2 }, 0.5, false }, 1 },
  { { { 5, 9, 3, 3 }, 9, 2, { CONTEXT (HARD_SWISH), .init_mode = PLT_INIT_ACTIVITY }, 1, true },
    1 },
  { { { 300, 20, 5, 3 }, 6, 1, { SOFTMAX (7), .loss = PLT_MTRNN_KL, .delay = 2 }, 0.9, true }, 1 },
  { { { 5, 200, 9, 7 }, 12, 4, { CONTEXT (SWISH), .delay = 3 }, 0.9, true }, 3 },
  { { { 5, 243, 9, 11 }, 12, 4, { CONTEXT (SWISH), .delay = 3 }, 0.9, true }, 1 },
  { { { 70, 190, 9, 3 }, 7, 2, { SOFTMAX (7), .loss = PLT_MTRNN_KL }, 0.9, true }, 1 },
  { { { 5, 490, 18, 199 }, 6, 1, { CONTEXT (SWISH), .delay = 3 }, 0.9, true }, 1 },
  { { { 5, 260, 9, 3 }, 7, 2, { SIGMOIDS, .loss = PLT_MTRNN_BCE }, 0.5, false }, 1 },
  { { { 5, 260, 9, 3 }, 7, 5, { CONTEXT (HARD_SIGMOID), .init_mode = PLT_INIT_ACTIVITY }, 1, true },
    1 },
};

#define N_AWKWARD ((int32_t) G_N_ELEMENTS (awkward))

static PltFixture
start (PltPrecision precision, const PltMtrnnProblem *problem)
{
  return plt_fixture_start (plt_test_device (), precision, problem);
}

static PltMtrnnProblem *
small_problem (size_t n_fast, size_t n_sequences)
{
  return plt_synthetic_problem_new ((PltSynthetic){
      .shape = { 2, n_fast, 3, n_sequences }, .max_length = 6, .shortening = 1, .feedback = 0.9 });
}

/* The second iteration is the one compared, so that anything left over from the first shows. */
static void
compare_with_plain_loops (size_t index, PltArithmetic arithmetic, bool has_gaps)
{
  g_autoptr (PltMtrnnProblem) problem = plt_synthetic_problem_new (awkward[index].recipe);

  if (has_gaps)
    plt_synthetic_problem_add_gaps (problem);
  problem->n_batches = awkward[index].n_batches;
  problem->learned |= PLT_LEARN_TIME_CONSTANTS;
  problem->products = arithmetic.products;

  g_auto (PltFixture) fixture = start (arithmetic.precision, problem);
  const size_t n_outputs = fixture.n_rows * problem->shape.n_io;
  g_autofree double *want_outputs = g_new (double, n_outputs);
  g_autofree double *want_gradient = g_new (double, fixture.n_parameters);
  double got[3], want[2];

  plt_fixture_advance (&fixture, 1, got);
  got[2] = plt_fixture_evaluate (&fixture);

  g_autofree double *outputs = plt_fixture_read (&fixture, PLT_MTRNN_OUTPUTS);
  g_autofree double *parameters = plt_fixture_read (&fixture, PLT_MTRNN_PARAMETERS);
  plt_fixture_advance (&fixture, 1, got);

  g_autofree double *gradient = plt_fixture_read (&fixture, PLT_MTRNN_GRADIENT);
  PltMtrnnProblem moved = *problem;
  moved.parameters = parameters;
  want[0] = plt_plain_mtrnn (&moved, 1 % moved.n_batches, want_outputs, want_gradient);
  moved.n_batches = 1;
  want[1] = plt_plain_mtrnn (&moved, 0, want_outputs, NULL);
  plt_assert_close ("losses", got + 1, want, 2, arithmetic.tolerance);
  plt_assert_close ("outputs", outputs, want_outputs, n_outputs, arithmetic.tolerance);

  /* Tensor cores round each of a product's two factors to 11 bits, in both passes. */
  plt_fixture_assert_close (&fixture, gradient, want_gradient, arithmetic.tolerance,
                            arithmetic.products == PLT_PRODUCTS_EXACT ? 0 : 0x1p-9);
}

START_TEST (awkward_networks_match_plain_loops)
{
  compare_with_plain_loops (_i % N_AWKWARD, plt_arithmetics[_i / N_AWKWARD], false);
}
END_TEST

START_TEST (tensor_cores_match_plain_loops)
{
  compare_with_plain_loops (_i % N_AWKWARD, plt_arithmetics[PLT_N_PRECISIONS + _i / N_AWKWARD],
                            false);
}
END_TEST

/* These two leave out the first network, whose one target would be all that could be missing. */
START_TEST (gaps_match_plain_loops)
{
  compare_with_plain_loops (1 + _i % (N_AWKWARD - 1), plt_arithmetics[_i / (N_AWKWARD - 1)], true);
}
END_TEST

START_TEST (gaps_match_plain_loops_on_tensor_cores)
{
  compare_with_plain_loops (1 + _i % (N_AWKWARD - 1),
                            plt_arithmetics[PLT_N_PRECISIONS + _i / (N_AWKWARD - 1)], true);
}
END_TEST

/* A GPU takes the first three in one block, the next in slabs, and the last step by step. */
static const PltSynthetic gapped[] = {
  { { 3, 5, 3, 2 }, 9, 2, { CONTEXT (TANH) }, 0.5, true },
  { { 3, 5, 3, 2 }, 9, 2, { SIGMOIDS, .loss = PLT_MTRNN_BCE, .delay = 2 }, 0.5, true },
  { { 7, 5, 3, 2 }, 9, 2, { SOFTMAX (2), .loss = PLT_MTRNN_KL }, 0.5, false },
  { { 3, 260, 3, 2 }, 9, 2, { CONTEXT (TANH) }, 0.5, true },
  { { 270, 5, 3, 2 }, 9, 2, { SOFTMAX (3), .loss = PLT_MTRNN_KL, .delay = 2 }, 0.5, false },
};

/* Of the first biases and of the last sequence's slow state. */
START_TEST (gaps_follow_finite_differences)
{
  static const double h = 1e-4;
  g_autoptr (PltMtrnnProblem) problem = plt_synthetic_problem_new (gapped[_i]);
  double *parameters = (double *) problem->parameters, got[2][3], want[2][3] = { 0 };

  plt_synthetic_problem_add_gaps (problem);

  g_auto (PltFixture) fixture = start (PLT_FLOAT64, problem);
  plt_fixture_advance (&fixture, 1, NULL);

  g_autofree double *gradient = plt_fixture_read (&fixture, PLT_MTRNN_GRADIENT);
  g_autofree double *by_states = plt_fixture_read (&fixture, PLT_MTRNN_STATE_GRADIENT);
  const size_t n = fixture.n_units, firsts[] = { n * n, fixture.n_parameters - 3 };

  memcpy (got[0], gradient + firsts[0], sizeof got[0]);
  memcpy (got[1], by_states + problem->shape.n_sequences * n - 3, sizeof got[1]);
  for (size_t part = 0; part < 2; part++)
    for (size_t i = 0; i < 3; i++)
      for (int32_t sign = -1; sign <= 1; sign += 2)
        {
          const double unshifted = parameters[firsts[part] + i];

          parameters[firsts[part] + i] += sign * h;

          g_auto (PltFixture) shifted = start (PLT_FLOAT64, problem);
          want[part][i] += sign * plt_fixture_evaluate (&shifted) / (2 * h);
          parameters[firsts[part] + i] = unshifted;
        }
  plt_assert_close ("biases", got[0], want[0], 3, 1e-6);
  plt_assert_close ("state", got[1], want[1], 3, 1e-6);
}
END_TEST

START_TEST (missing_rows_close_the_loop_and_cost_nothing)
{
  g_autoptr (PltMtrnnProblem) problem = plt_synthetic_problem_new (gapped[_i]);
  const size_t n_io = problem->shape.n_io, *starts = problem->starts;
  double *data = (double *) problem->data, *feedback = (double *) problem->feedback;

  for (size_t i = 0; i < n_io; i++)
    feedback[i] = 1;

  g_auto (PltFixture) closed = start (PLT_FLOAT32, problem);
  plt_fixture_evaluate (&closed);
  memset (feedback, 0, n_io * sizeof (double));
  for (size_t s = 0; s < problem->shape.n_sequences; s++)
    for (size_t i = (starts[s] + problem->model.delay) * n_io; i < starts[s + 1] * n_io; i++)
      data[i] = NAN;

  g_auto (PltFixture) open = start (PLT_FLOAT32, problem);
  ck_assert_double_eq (plt_fixture_evaluate (&open), 0);

  g_autofree double *got = plt_fixture_read (&open, PLT_MTRNN_OUTPUTS);
  g_autofree double *want = plt_fixture_read (&closed, PLT_MTRNN_OUTPUTS);
  plt_assert_close ("outputs", got, want, open.n_rows * n_io, 0);
}
END_TEST

/* One step of SGD moves ln (tau - 1) by the rate times the loss's slope along it. */
START_TEST (time_constants_follow_finite_differences)
{
  static const double rate = 0.5, h = 1e-5;
  g_autoptr (PltMtrnnProblem) problem = small_problem (4, 2);
  const size_t n = plt_mtrnn_n_units (problem->shape), row = plt_mtrnn_tau_row (problem->shape) * n;
  double *tau = (double *) problem->parameters + row;
  g_autofree double *got = g_new (double, n), *want = g_new (double, n);

  problem->learned = PLT_LEARN_TIME_CONSTANTS;
  problem->training = (PltTraining){ .optimizer = PLT_OPTIMIZER_SGD,
                                     .rate = rate,
                                     .schedule = PLT_SCHEDULE_CONSTANT };

  g_auto (PltFixture) fixture = start (PLT_FLOAT64, problem);
  plt_fixture_advance (&fixture, 1, NULL);

  g_autofree double *after = plt_fixture_read (&fixture, PLT_MTRNN_PARAMETERS);
  for (size_t i = 0; i < n; i++)
    {
      const double excess = tau[i] - 1;

      got[i] = -log ((after[row + i] - 1) / excess) / rate;
      want[i] = 0;
      for (int32_t sign = -1; sign <= 1; sign += 2)
        {
          tau[i] = 1 + excess * exp (sign * h);

          g_auto (PltFixture) shifted = start (PLT_FLOAT64, problem);
          want[i] += sign * plt_fixture_evaluate (&shifted) / (2 * h);
        }
      tau[i] = 1 + excess;
    }
  plt_assert_close ("slopes", got, want, n, 1e-6);
}
END_TEST

START_TEST (only_what_is_learned_moves)
{
  g_autoptr (PltMtrnnProblem) problem = small_problem (7, 3);
  const PltMtrnnShape shape = problem->shape;

  problem->learned = 1 << _i;

  g_auto (PltFixture) fixture = start (PLT_FLOAT32, problem);
  plt_fixture_advance (&fixture, 2, NULL);

  g_autofree double *after = plt_fixture_read (&fixture, PLT_MTRNN_PARAMETERS);
  for (size_t i = 0; i < fixture.n_parameters; i++)
    {
      const size_t row = i / fixture.n_units, tau_row = plt_mtrnn_tau_row (shape);
      const bool is_slow = i % fixture.n_units >= shape.n_io + shape.n_fast;
      const bool should_move = problem->learned == PLT_LEARN_WEIGHTS
                                   ? row < tau_row && problem->parameters[i] != 0
                               : problem->learned == PLT_LEARN_STATES ? row > tau_row && is_slow
                                                                      : row == tau_row;

      ck_assert_msg ((after[i] != problem->parameters[i]) == should_move, "parameter %zu", i);
    }
}
END_TEST

/* A clipped step of SGD is as long as the rate times the limit. */
START_TEST (clipped_updates_follow_the_schedule)
{
  static const double shares[][3] = {
    [PLT_SCHEDULE_COSINE] = { 1, 0.7525, 0.2575 },
    [PLT_SCHEDULE_CONSTANT] = { 1, 1, 1 },
    [PLT_SCHEDULE_LINEAR] = { 1, 0.67, 0.34 },
    [PLT_SCHEDULE_EXPONENTIAL] = { 1, 0.21544, 0.04642 },
  };
  g_autoptr (PltMtrnnProblem) problem = small_problem (7, 2);

  problem->training = (PltTraining){ .optimizer = PLT_OPTIMIZER_SGD,
                                     .rate = 0.5,
                                     .schedule = _i,
                                     .n_iterations = G_N_ELEMENTS (shares[0]),
                                     .max_gradient_norm = 0.01 };

  g_auto (PltFixture) fixture = start (PLT_FLOAT64, problem);
  for (size_t k = 0; k < G_N_ELEMENTS (shares[0]); k++)
    {
      g_autofree double *before = plt_fixture_read (&fixture, PLT_MTRNN_PARAMETERS);
      double squares = 0;

      plt_fixture_advance (&fixture, 1, NULL);

      g_autofree double *after = plt_fixture_read (&fixture, PLT_MTRNN_PARAMETERS);
      for (size_t i = 0; i < fixture.n_parameters; i++)
        squares += pow (after[i] - before[i], 2);
      ck_assert_double_eq_tol (sqrt (squares) / (0.5 * 0.01), shares[_i][k], 1e-4);
    }
}
END_TEST

static void
assert_same_training (const PltFixture *a, const double *a_losses, const PltFixture *b,
                      const double *b_losses)
{
  g_autofree double *a_parameters = plt_fixture_read (a, PLT_MTRNN_PARAMETERS);
  g_autofree double *b_parameters = plt_fixture_read (b, PLT_MTRNN_PARAMETERS);

  ck_assert_int_eq (a->iteration, b->iteration);
  plt_assert_close ("losses", a_losses, b_losses, a->iteration, 0);
  plt_assert_close ("parameters", a_parameters, b_parameters, a->n_parameters, 0);
}

/* Returns: a new solver in the state of @old. It keeps @problem. */
static PltFixture
restart (const PltFixture *old, PltMtrnnProblem *problem)
{
  g_free ((void *) problem->parameters);
  problem->parameters = plt_fixture_read (old, PLT_MTRNN_PARAMETERS);
  problem->tally = old->ops->tally (old->solver);

  PltFixture fixture = start (PLT_FLOAT32, problem);
  for (PltMtrnnArray array = PLT_MTRNN_MEANS; array <= PLT_MTRNN_SQUARES; array++)
    {
      g_autofree double *values = plt_fixture_read (old, array);

      ck_assert (fixture.ops->write (fixture.solver, array, values, NULL));
    }
  return fixture;
}

/* Starts just short of the end of a GPU's ring of losses. */
static void
check_interruptions (size_t n_fast, PltProducts products)
{
  enum
  {
    FIRST = 1019,
    N_ITERATIONS = 9
  };
  g_autoptr (PltMtrnnProblem) problem = small_problem (n_fast, 5);
  double whole_losses[FIRST + N_ITERATIONS] = { 0 }, cut_losses[FIRST + N_ITERATIONS] = { 0 };

  problem->n_batches = 2;
  problem->learned |= PLT_LEARN_TIME_CONSTANTS;
  problem->training.optimizer = PLT_OPTIMIZER_NADAM;
  problem->tally.iteration = FIRST;
  problem->products = products;

  g_auto (PltFixture) whole = start (PLT_FLOAT32, problem);
  g_auto (PltFixture) cut = start (PLT_FLOAT32, problem);
  plt_fixture_advance (&whole, N_ITERATIONS, whole_losses);
  plt_fixture_advance (&cut, 1, cut_losses);
  plt_fixture_evaluate (&cut);
  plt_fixture_advance (&cut, 3, cut_losses);

  g_auto (PltFixture) resumed = restart (&cut, problem);
  plt_fixture_advance (&resumed, N_ITERATIONS - 4, cut_losses);
  ck_assert_int_eq (whole.iteration, FIRST + N_ITERATIONS);
  assert_same_training (&whole, whole_losses, &resumed, cut_losses);
}

START_TEST (pauses_evaluations_and_restarts_change_nothing)
{
  check_interruptions (_i == 0 ? 3 : 200, PLT_PRODUCTS_EXACT);
}
END_TEST

START_TEST (restarts_change_nothing_on_tensor_cores)
{
  check_interruptions (200, PLT_PRODUCTS_TF32 + _i);
}
END_TEST

START_TEST (fp16_overflow_lowers_the_gain_and_skips_the_update)
{
  g_autoptr (PltMtrnnProblem) problem = small_problem (_i == 0 ? 3 : 200, 2);
  double losses[24];

  problem->products = PLT_PRODUCTS_FP16;
  problem->tally.loss_gain = 0x1p30;
  problem->training.rate = 1e-3;

  g_auto (PltFixture) fixture = start (PLT_FLOAT32, problem);
  plt_fixture_advance (&fixture, G_N_ELEMENTS (losses), losses);
  ck_assert_int_eq (fixture.halt, PLT_HALT_NONE);
  ck_assert_double_eq (losses[1], losses[0]);
  ck_assert_double_lt (losses[G_N_ELEMENTS (losses) - 1], losses[0]);
  ck_assert_double_lt (fixture.ops->tally (fixture.solver).loss_gain, 0x1p25);
}
END_TEST

/* The threads share out the sequences of the smaller network, and the steps of the larger. */
START_TEST (thread_count_changes_nothing)
{
  const PltPrecision precision = _i % PLT_N_PRECISIONS;
  g_autoptr (PltMtrnnProblem) problem = small_problem (_i < PLT_N_PRECISIONS ? 270 : 1030, 13);
  g_autoptr (PltDevice) one = plt_cpu_open (plt_cpu_best_isa (), 1);
  g_autoptr (PltDevice) five = plt_cpu_open (plt_cpu_best_isa (), 5);
  g_auto (PltFixture) alone = plt_fixture_start (one, precision, problem);
  g_auto (PltFixture) shared = plt_fixture_start (five, precision, problem);
  double alone_losses[4], shared_losses[4];

  plt_fixture_advance (&alone, 4, alone_losses);
  plt_fixture_advance (&shared, 4, shared_losses);
  assert_same_training (&alone, alone_losses, &shared, shared_losses);
}
END_TEST

START_TEST (overflow_halts_for_good)
{
  g_autoptr (PltMtrnnProblem) problem = small_problem (_i == 0 ? 9 : 200, 2);

  problem->training.rate = 1e39;

  g_auto (PltFixture) fixture = start (PLT_FLOAT32, problem);
  for (int32_t i = 0; i < 2; i++)
    {
      plt_fixture_advance (&fixture, 3, NULL);
      ck_assert_int_eq (fixture.halt, PLT_HALT_NOT_FINITE);
      ck_assert_int_eq (fixture.iteration, 1);
    }
}
END_TEST

START_TEST (target_loss_halts_the_solver)
{
  g_autoptr (PltMtrnnProblem) problem = small_problem (9, 2);
  g_auto (PltFixture) unbounded = start (PLT_FLOAT32, problem);
  double losses[8];

  plt_fixture_advance (&unbounded, 4, losses);
  problem->training.target_loss = losses[3];

  g_auto (PltFixture) fixture = start (PLT_FLOAT32, problem);
  plt_fixture_advance (&fixture, 8, losses);
  ck_assert_int_eq (fixture.halt, PLT_HALT_CONVERGED);
  assert_same_training (&unbounded, losses, &fixture, losses);
}
END_TEST

START_TEST (network_too_large_is_refused)
{
  const PltMtrnnProblem problem = { .shape = { 1, 5000000, 0, 1 },
                                    .model.delay = 1,
                                    .starts = (size_t[]){ 0, 2 },
                                    .data = (double[]){ 0, 0 },
                                    .n_batches = 1 };
  PltDevice *device = plt_test_device ();
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (device->solvers[PLT_FLOAT32]->mtrnn->create (device, &problem, &error));
  ck_assert (g_error_matches (error, PLT_ERROR, PLT_ERROR_MEMORY));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (awkward_networks_match_plain_loops, N_AWKWARD * PLT_N_PRECISIONS);
  plt_test_add_on_devices (gaps_match_plain_loops, (N_AWKWARD - 1) * PLT_N_PRECISIONS);
  plt_test_add_on_devices (gaps_follow_finite_differences, G_N_ELEMENTS (gapped));
  plt_test_add_on_devices (missing_rows_close_the_loop_and_cost_nothing, G_N_ELEMENTS (gapped));
  plt_test_add_on_devices (time_constants_follow_finite_differences, 1);
  plt_test_add_on_devices (only_what_is_learned_moves, 3);
  plt_test_add_on_devices (clipped_updates_follow_the_schedule, PLT_SCHEDULE_EXPONENTIAL + 1);
  plt_test_add_on_devices (pauses_evaluations_and_restarts_change_nothing, 2);
  plt_test_add_on_devices (overflow_halts_for_good, 2);
  plt_test_add_on_devices (target_loss_halts_the_solver, 1);
  plt_test_add_on_devices (network_too_large_is_refused, 1);
  plt_test_add_on_gpu (tensor_cores_match_plain_loops,
                       N_AWKWARD * (PLT_N_ARITHMETICS - PLT_N_PRECISIONS));
  plt_test_add_on_gpu (gaps_match_plain_loops_on_tensor_cores,
                       (N_AWKWARD - 1) * (PLT_N_ARITHMETICS - PLT_N_PRECISIONS));
  plt_test_add_on_gpu (restarts_change_nothing_on_tensor_cores, 2);
  plt_test_add_on_gpu (fp16_overflow_lowers_the_gain_and_skips_the_update, 2);
  plt_test_add (thread_count_changes_nothing, 2 * PLT_N_PRECISIONS);
}
