/* SOAP on every device, against the formulas of docs/mtrnn-model.md as plain loops in float64. */
#include "cpu/device.h"
#include "mtrnn/network/fixture.h"

/* They pass the warm-up, and updates that do and do not renew the bases. */
#define N_UPDATES 21

/* A GPU reflects 128 rows at a time, and a CPU has threads from 127 units. */
static const struct
{
  PltMtrnnShape shape;
  size_t n_batches, n_groups;
} networks[] = {
  { { 1, 1, 0, 1 }, 1, 1 },   { { 3, 9, 3, 5 }, 2, 2 },   { { 2, 11, 3, 4 }, 1, 1 },
  { { 7, 50, 13, 6 }, 1, 1 }, { { 5, 121, 9, 3 }, 1, 1 },
};

#define N_NETWORKS ((int32_t) G_N_ELEMENTS (networks))

/* Rounding picks the directions in which the gradient is next to nothing. With this epsilon the
 * step hardly depends on them. */
static PltMtrnnProblem *
new_problem (size_t index)
{
  PltMtrnnProblem *problem = plt_synthetic_problem_new ((PltSynthetic){
      .shape = networks[index].shape, .max_length = 12, .shortening = 1, .feedback = 0.9 });

  problem->n_batches = networks[index].n_batches;
  problem->n_groups = networks[index].n_groups;
  problem->training = (PltTraining){ .optimizer = PLT_OPTIMIZER_SOAP,
                                     .rate = 0.01,
                                     .schedule = PLT_SCHEDULE_CONSTANT,
                                     .momentum = 0.9,
                                     .square_decay = 0.8,
                                     .epsilon = 1e-3,
                                     .max_gradient_norm = 0.1 };
  return problem;
}

static double *
read_matrices (const PltFixture *fixture)
{
  const size_t side = fixture->n_units + 1;
  double *values = g_new (double, PLT_SOAP_N_KEPT_MATRICES *side *side);

  ck_assert (fixture->ops->read (fixture->solver, PLT_MTRNN_SOAP, values, NULL));
  return values;
}

/* Returns: (transfer full): @a times @b, each transposed if its letter in @forms is T. */
static double *
multiply (const char *forms, const double *a, const double *b, size_t side)
{
  double *product = g_new0 (double, side *side);

  for (size_t i = 0; i < side; i++)
    for (size_t k = 0; k < side; k++)
      {
        const double factor = a[forms[0] == 'T' ? k * side + i : i * side + k];

        for (size_t j = 0; j < side; j++)
          product[i * side + j] += factor * b[forms[1] == 'T' ? j * side + k : k * side + j];
      }
  return product;
}

/* Returns: (transfer full): P' X Q. */
static double *
rotate (const double *p, const double *x, const double *q, size_t side)
{
  g_autofree double *half = multiply ("TN", p, x, side);

  return multiply ("NN", half, q, side);
}

/* A solver's arrays between two updates. */
typedef struct
{
  double *parameters, *matrices;
  const double *of[PLT_SOAP_N_KEPT_MATRICES];
} State;

static State
read_state (const PltFixture *fixture)
{
  State state = { .parameters = plt_fixture_read (fixture, PLT_MTRNN_PARAMETERS),
                  .matrices = read_matrices (fixture) };

  for (size_t m = 0; m < PLT_SOAP_N_KEPT_MATRICES; m++)
    state.of[m] = state.matrices + m * (fixture->n_units + 1) * (fixture->n_units + 1);
  return state;
}

static void
clear_state (State *state)
{
  g_free (state->parameters);
  g_free (state->matrices);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (State, clear_state)

/* Returns: (transfer full): [W b] of something shaped like the parameters, above a row of zeros. */
static double *
join_biases (const double *values, size_t n)
{
  double *joined = g_new0 (double, (n + 1) * (n + 1));

  for (size_t i = 0; i < n; i++)
    {
      memcpy (joined + i * (n + 1), values + i * n, n * sizeof (double));
      joined[i * (n + 1) + n] = values[n * n + i];
    }
  return joined;
}

/* Returns: (transfer full): G. The norm takes in the slow part of the states. */
static double *
read_clipped_gradient (const PltFixture *fixture)
{
  const PltMtrnnShape shape = fixture->problem->shape;
  const size_t n = fixture->n_units;
  g_autofree double *gradient = plt_fixture_read (fixture, PLT_MTRNN_GRADIENT);
  double squares = 0;

  for (size_t i = 0; i < fixture->n_parameters; i++)
    if (i / n <= n || (i / n > n + 1 && i % n >= shape.n_io + shape.n_fast))
      squares += gradient[i] * gradient[i];
  for (size_t i = 0; i < fixture->n_parameters; i++)
    gradient[i] *= fmin (1, fixture->problem->training.max_gradient_norm / (sqrt (squares) + 1e-6));
  return join_biases (gradient, n);
}

/* The sums of a product cancel, so its errors are on the scale of its largest element. */
static void
assert_matrix_close (const char *what, const double *got, const double *want, size_t side,
                     double tolerance)
{
  double largest = 0;

  for (size_t i = 0; i < side * side; i++)
    largest = fmax (largest, fabs (want[i]));
  plt_assert_close_above (what, got, want, side * side, tolerance, tolerance * largest);
}

static void
assert_running_mean (const State states[2], PltSoapMatrix matrix, const double *latest,
                     double decay, size_t side, double tolerance)
{
  g_autofree double *want = g_new (double, side *side);

  for (size_t i = 0; i < side * side; i++)
    want[i] = decay * states[0].of[matrix][i] + (1 - decay) * latest[i];
  assert_matrix_close ((char[]){ "LRPQMV"[matrix], '\0' }, states[1].of[matrix], want, side,
                       tolerance);
}

/* The new basis is the Q of a QR factorisation of the moments times the old one, if and only if it
 * is orthogonal and leaves of that product an upper triangle. */
static void
assert_renewed (const State states[2], PltSoapMatrix basis, PltSoapMatrix moments, size_t side,
                double tolerance)
{
  const double *renewed = states[1].of[basis];
  g_autofree double *gram = multiply ("TN", renewed, renewed, side);
  g_autofree double *rest = rotate (renewed, states[1].of[moments], states[0].of[basis], side);
  g_autofree double *identity = g_new0 (double, side *side);
  g_autofree double *triangle = g_new0 (double, side *side);

  for (size_t i = 0; i < side; i++)
    {
      identity[i * side + i] = 1;
      memcpy (triangle + i * side + i, rest + i * side + i, (side - i) * sizeof (double));
    }
  assert_matrix_close ("Gram matrix", gram, identity, side, tolerance);
  assert_matrix_close ("triangle", rest, triangle, side, tolerance);
}

static void
assert_step (const PltFixture *fixture, const State states[2], double tolerance)
{
  const PltTraining training = fixture->problem->training;
  const PltMtrnnShape shape = fixture->problem->shape;
  const size_t n = fixture->n_units, side = n + 1, first_slow = shape.n_io + shape.n_fast;
  const double k = (double) fixture->iteration, *const *of = states[1].of;
  g_autofree double *ratio = rotate (of[PLT_SOAP_P], of[PLT_SOAP_M], of[PLT_SOAP_Q], side);

  for (size_t i = 0; i < side * side; i++)
    ratio[i] /=
        (1 - pow (training.momentum, k))
        * (sqrt (of[PLT_SOAP_V][i] / (1 - pow (training.square_decay, k))) + training.epsilon);

  g_autofree double *half = multiply ("NN", of[PLT_SOAP_P], ratio, side);
  g_autofree double *step = multiply ("NT", half, of[PLT_SOAP_Q], side);
  g_autofree double *want = join_biases (states[0].parameters, n);
  g_autofree double *got = join_biases (states[1].parameters, n);

  for (size_t to = 0; to < n; to++)
    for (size_t from = 0; from < side; from++)
      if (from == n || MIN (to, from) >= shape.n_io || MAX (to, from) < first_slow)
        want[to * side + from] -= training.rate * fmin (1, k / 10) * step[to * side + from];
      else
        ck_assert_double_eq (got[to * side + from], 0);
  assert_matrix_close ("[W b]", got, want, side, tolerance);
}

/* Each update starts from the solver's own last one, so that rounding does not add up. */
static void
check_next_update (PltFixture *fixture, double tolerance)
{
  const PltTraining training = fixture->problem->training;
  const size_t side = fixture->n_units + 1;
  g_auto (State) before = read_state (fixture);

  plt_fixture_advance (fixture, 1, NULL);

  g_auto (State) after = read_state (fixture);
  const State states[] = { before, after };
  g_autofree double *g = read_clipped_gradient (fixture);
  g_autofree double *left = multiply ("NT", g, g, side), *right = multiply ("TN", g, g, side);
  g_autofree double *squares = rotate (after.of[PLT_SOAP_P], g, after.of[PLT_SOAP_Q], side);

  for (size_t i = 0; i < side * side; i++)
    squares[i] *= squares[i];
  assert_running_mean (states, PLT_SOAP_L, left, training.square_decay, side, tolerance);
  assert_running_mean (states, PLT_SOAP_R, right, training.square_decay, side, tolerance);
  assert_running_mean (states, PLT_SOAP_M, g, training.momentum, side, tolerance);
  assert_running_mean (states, PLT_SOAP_V, squares, training.square_decay, side, tolerance);
  if (fixture->iteration < 10 || fixture->iteration % 10 == 0)
    {
      assert_renewed (states, PLT_SOAP_P, PLT_SOAP_L, side, tolerance);
      assert_renewed (states, PLT_SOAP_Q, PLT_SOAP_R, side, tolerance);
    }
  else
    plt_assert_close ("bases", after.of[PLT_SOAP_P], before.of[PLT_SOAP_P], 2 * side * side, 0);
  assert_step (fixture, states, tolerance);
}

START_TEST (updates_match_plain_loops)
{
  const PltArithmetic arithmetic = plt_arithmetics[_i / N_NETWORKS];
  g_autoptr (PltMtrnnProblem) problem = new_problem (_i % N_NETWORKS);
  g_auto (PltFixture) fixture =
      plt_fixture_start (plt_test_device (), arithmetic.precision, problem);
  g_auto (State) first = read_state (&fixture);
  const size_t side = fixture.n_units + 1;

  for (size_t i = 0; i < 2 * side * side; i++)
    ck_assert_double_eq (first.of[PLT_SOAP_P][i], i / side % side == i % side);
  for (int32_t k = 1; k <= N_UPDATES; k++)
    if (side > 20 && k > 2 && k < N_UPDATES - 1)
      plt_fixture_advance (&fixture, 1, NULL);
    else
      check_next_update (&fixture, arithmetic.tolerance);
}
END_TEST

/* The first step of Adam is the rate, which the warm-up cuts to a tenth. */
START_TEST (states_and_time_constants_take_adams_steps)
{
  g_autoptr (PltMtrnnProblem) problem = new_problem (2);
  double *moved[2];

  problem->learned |= PLT_LEARN_TIME_CONSTANTS;
  for (size_t i = 0; i < 2; i++)
    {
      g_auto (PltFixture) fixture = plt_fixture_start (plt_test_device (), PLT_FLOAT64, problem);

      plt_fixture_advance (&fixture, 1, NULL);
      moved[i] = plt_fixture_read (&fixture, PLT_MTRNN_PARAMETERS);
      problem->training.optimizer = PLT_OPTIMIZER_ADAM;
      problem->training.rate /= 10;
    }

  const size_t n = plt_mtrnn_n_units (problem->shape), tau = plt_mtrnn_tau_row (problem->shape) * n;
  plt_assert_close ("rest", moved[0] + tau, moved[1] + tau, (1 + problem->shape.n_sequences) * n,
                    1e-12);
  ck_assert_double_ne (moved[0][tau], problem->parameters[tau]);
  g_free (moved[0]);
  g_free (moved[1]);
}
END_TEST

static void
assert_same_state (const PltFixture *a, const PltFixture *b)
{
  const size_t side = a->n_units + 1;
  g_auto (State) got = read_state (a), want = read_state (b);

  plt_assert_close ("parameters", got.parameters, want.parameters, a->n_parameters, 0);
  plt_assert_close ("matrices", got.matrices, want.matrices, PLT_SOAP_N_KEPT_MATRICES * side * side,
                    0);
}

START_TEST (restarts_change_nothing)
{
  g_autoptr (PltMtrnnProblem) problem = new_problem (1);
  g_auto (PltFixture) whole = plt_fixture_start (plt_test_device (), PLT_FLOAT32, problem);
  g_auto (PltFixture) cut = plt_fixture_start (plt_test_device (), PLT_FLOAT32, problem);

  plt_fixture_advance (&whole, N_UPDATES, NULL);
  plt_fixture_advance (&cut, 13, NULL);
  g_free ((void *) problem->parameters);
  problem->parameters = plt_fixture_read (&cut, PLT_MTRNN_PARAMETERS);
  problem->tally = cut.ops->tally (cut.solver);

  g_auto (PltFixture) resumed = plt_fixture_start (plt_test_device (), PLT_FLOAT32, problem);
  g_autofree double *matrices = read_matrices (&cut);
  g_autofree double *means = plt_fixture_read (&cut, PLT_MTRNN_MEANS);
  g_autofree double *squares = plt_fixture_read (&cut, PLT_MTRNN_SQUARES);

  ck_assert (resumed.ops->write (resumed.solver, PLT_MTRNN_SOAP, matrices, NULL)
             && resumed.ops->write (resumed.solver, PLT_MTRNN_MEANS, means, NULL)
             && resumed.ops->write (resumed.solver, PLT_MTRNN_SQUARES, squares, NULL));
  plt_fixture_advance (&resumed, N_UPDATES - 13, NULL);
  assert_same_state (&resumed, &whole);
}
END_TEST

/* A GPU has more iterations queued by the time that one halts. */
START_TEST (nothing_moves_after_a_halt)
{
  g_autoptr (PltMtrnnProblem) problem = new_problem (2);
  g_auto (PltFixture) once = plt_fixture_start (plt_test_device (), PLT_FLOAT32, problem);

  problem->training.target_loss = DBL_MAX;

  g_auto (PltFixture) halted = plt_fixture_start (plt_test_device (), PLT_FLOAT32, problem);
  plt_fixture_advance (&once, 1, NULL);
  plt_fixture_advance (&halted, 5, NULL);
  assert_same_state (&halted, &once);
}
END_TEST

START_TEST (thread_count_changes_nothing)
{
  g_autoptr (PltMtrnnProblem) problem = new_problem (N_NETWORKS - 1);
  g_autoptr (PltDevice) one = plt_cpu_open (plt_cpu_best_isa (), 1);
  g_autoptr (PltDevice) five = plt_cpu_open (plt_cpu_best_isa (), 5);
  g_auto (PltFixture) alone = plt_fixture_start (one, PLT_FLOAT32, problem);
  g_auto (PltFixture) shared = plt_fixture_start (five, PLT_FLOAT32, problem);

  plt_fixture_advance (&alone, 3, NULL);
  plt_fixture_advance (&shared, 3, NULL);
  assert_same_state (&alone, &shared);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (updates_match_plain_loops, N_NETWORKS * PLT_N_PRECISIONS);
  plt_test_add_on_devices (states_and_time_constants_take_adams_steps, 1);
  plt_test_add_on_devices (restarts_change_nothing, 1);
  plt_test_add_on_devices (nothing_moves_after_a_halt, 1);
  plt_test_add (thread_count_changes_nothing, 1);
}
