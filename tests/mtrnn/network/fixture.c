#include "mtrnn/network/fixture.h"

const PltArithmetic plt_arithmetics[PLT_N_ARITHMETICS] = {
  { PLT_FLOAT32, PLT_PRODUCTS_EXACT, 2e-5, 2e-4 },
  { PLT_FLOAT64, PLT_PRODUCTS_EXACT, 1e-10, 1e-10 },
  { PLT_FLOAT32, PLT_PRODUCTS_TF32, 1e-2, NAN },
  { PLT_FLOAT32, PLT_PRODUCTS_FP16, 1e-2, NAN },
};

PltFixture
plt_fixture_start (PltDevice *device, PltPrecision precision, const PltMtrnnProblem *problem)
{
  g_autoptr (GError) error = NULL;
  PltFixture fixture = { .ops = device->solvers[precision]->mtrnn,
                         .problem = problem,
                         .n_units = plt_mtrnn_n_units (problem->shape),
                         .n_rows = problem->starts[problem->shape.n_sequences],
                         .iteration = problem->tally.iteration };

  fixture.n_parameters = plt_mtrnn_n_parameter_rows (problem->shape) * fixture.n_units;
  fixture.solver = fixture.ops->create (device, problem, &error);
  plt_assert_no_error (error);
  return fixture;
}

void
plt_fixture_clear (PltFixture *fixture)
{
  fixture->ops->free (fixture->solver);
}

void
plt_fixture_advance (PltFixture *fixture, int64_t n_iterations, double *losses)
{
  g_autoptr (GError) error = NULL;
  g_autofree PltPoint *points = g_new (PltPoint, n_iterations + 1);
  PltAdvance call = { .max_iterations = n_iterations, .points = points };

  fixture->ops->advance (fixture->solver, &call, &error);
  plt_assert_no_error (error);
  for (size_t i = 0; i < call.n_points; i++)
    {
      if (losses != NULL)
        losses[fixture->iteration] = points[i].objective;
      ck_assert_int_eq (points[i].iteration, fixture->iteration);
      fixture->iteration++;
    }
  ck_assert_int_eq (call.iteration, fixture->iteration);
  fixture->halt = call.halt;
}

double
plt_fixture_evaluate (const PltFixture *fixture)
{
  g_autoptr (GError) error = NULL;
  double loss = NAN;

  fixture->ops->evaluate (fixture->solver, fixture->problem->feedback, &loss, &error);
  plt_assert_no_error (error);
  return loss;
}

double *
plt_fixture_read (const PltFixture *fixture, PltMtrnnArray array)
{
  g_autoptr (GError) error = NULL;
  double *values = g_new (double, MAX (fixture->n_parameters, fixture->n_rows * fixture->n_units));

  fixture->ops->read (fixture->solver, array, values, &error);
  plt_assert_no_error (error);
  return values;
}

static void
assert_part_close (const char *what, const double *got, const double *want, size_t n,
                   double tolerance, double cancellation)
{
  double largest = 0;

  for (size_t i = 0; i < n; i++)
    largest = MAX (largest, ABS (want[i]));
  plt_assert_close_above (what, got, want, n, tolerance, cancellation * largest);
}

void
plt_fixture_assert_close (const PltFixture *fixture, const double *got, const double *want,
                          double tolerance, double cancellation)
{
  const size_t n = fixture->n_units, biases = n * n, tau = biases + n, states = tau + n;

  assert_part_close ("W", got, want, biases, tolerance, cancellation);
  assert_part_close ("b", got + biases, want + biases, n, tolerance, cancellation);
  assert_part_close ("tau", got + tau, want + tau, n, tolerance, cancellation);
  assert_part_close ("init", got + states, want + states, fixture->n_parameters - states, tolerance,
                     cancellation);
}
