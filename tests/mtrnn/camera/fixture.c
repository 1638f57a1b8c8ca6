#include "mtrnn/camera/fixture.h"

#include <math.h>

Fixture
fixture_start (PltDevice *device, PltPrecision precision, const PltAutoencoderProblem *problem)
{
  g_autoptr (GError) error = NULL;
  const PltAutoencoderOps *ops = device->solvers[precision]->autoencoder;
  const Fixture fixture = { ops, ops->create (device, problem, &error),
                            plt_layer_stack_offset (problem->stack, problem->stack->n_layers) };

  plt_assert_no_error (error);
  return fixture;
}

void
fixture_clear (Fixture *fixture)
{
  fixture->ops->free (fixture->solver);
}

double
fixture_advance (const Fixture *fixture, int64_t n_iterations)
{
  g_autoptr (GError) error = NULL;
  g_autofree PltPoint *points = g_new (PltPoint, n_iterations + 1);
  PltAdvance call = { .max_iterations = n_iterations, .points = points };

  fixture->ops->advance (fixture->solver, &call, &error);
  plt_assert_no_error (error);
  if (call.halt != PLT_HALT_NONE)
    return NAN;
  ck_assert_uint_eq (call.n_points, n_iterations);
  ck_assert_int_eq (points[n_iterations - 1].iteration, call.iteration - 1);
  return points[n_iterations - 1].objective;
}

double *
fixture_read (const Fixture *fixture, PltAutoencoderArray array)
{
  g_autoptr (GError) error = NULL;
  double *values = g_new (double, 2 * fixture->n_parameters);

  fixture->ops->read (fixture->solver, array, values, &error);
  plt_assert_no_error (error);
  return values;
}

void
fixture_apply (const Fixture *fixture, PltAutoencoderHalf half, const double *inputs,
               size_t n_images, double *outputs)
{
  g_autoptr (GError) error = NULL;

  fixture->ops->apply (fixture->solver, half, inputs, n_images, outputs, &error);
  plt_assert_no_error (error);
}

PltLayer
dense_layer (size_t n_inputs, size_t n_outputs, PltNonlinearity nonlinearity)
{
  return (PltLayer){
    PLT_LAYER_CONVOLUTION, { 1, 1, (int32_t) n_inputs }, { 1, 1, (int32_t) n_outputs }, 1, 1, 1, 0,
    nonlinearity,
  };
}
