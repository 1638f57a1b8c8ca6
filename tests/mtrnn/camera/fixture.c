#include "mtrnn/camera/fixture.h"

#include <math.h>

Trial
trial_start (PltDevice *device, PltPrecision precision, const PltAutoencoderProblem *problem)
{
  g_autoptr (GError) error = NULL;
  const PltAutoencoderOps *ops = device->solvers[precision]->autoencoder;
  const Trial trial = { ops, ops->create (device, problem, &error),
                        plt_layer_stack_offset (problem->stack, problem->stack->n_layers) };

  plt_assert_no_error (error);
  return trial;
}

void
trial_clear (Trial *trial)
{
  trial->ops->free (trial->solver);
}

double
trial_advance (const Trial *trial, int64_t n_iterations)
{
  g_autoptr (GError) error = NULL;
  g_autofree PltPoint *points = g_new (PltPoint, n_iterations + 1);
  PltAdvance call = { .max_iterations = n_iterations, .points = points };

  trial->ops->advance (trial->solver, &call, &error);
  plt_assert_no_error (error);
  if (call.halt != PLT_HALT_NONE)
    return NAN;
  ck_assert_uint_eq (call.n_points, n_iterations);
  ck_assert_int_eq (points[n_iterations - 1].iteration, call.iteration - 1);
  return points[n_iterations - 1].objective;
}

double *
trial_read (const Trial *trial, PltAutoencoderArray array)
{
  g_autoptr (GError) error = NULL;
  double *values = g_new (double, 2 * trial->n_parameters);

  trial->ops->read (trial->solver, array, values, &error);
  plt_assert_no_error (error);
  return values;
}

void
trial_apply (const Trial *trial, PltAutoencoderHalf half, const double *inputs, size_t n_images,
             double *outputs)
{
  g_autoptr (GError) error = NULL;

  trial->ops->apply (trial->solver, half, inputs, n_images, outputs, &error);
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
