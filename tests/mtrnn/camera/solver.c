#include "cpu/device.h"
#include "math/random.h"
#include "mtrnn/camera/fixture.h"

#define N_FRAMES 7
#define CODE_SIZE 3

/* A network with every kind of layer, on noise. No size is even unless it has to be. */
typedef struct
{
  PltLayerStack stack;
  PltAutoencoderProblem problem;
  size_t n_parameters, frame_size;
  double *parameters;
  uint8_t *frames;
} Model;

static void
model_free (Model *model)
{
  g_free (model->parameters);
  g_free (model->frames);
  g_free (model);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Model, model_free)

static PltImageShape
halved (PltImageShape shape, int32_t channels)
{
  return (PltImageShape){ (shape.height + 1) / 2, (shape.width + 1) / 2, channels };
}

static PltLayerStack
every_layer (PltImageShape frame, PltNonlinearity f)
{
  const PltImageShape wide = { frame.height, frame.width, 5 }, half = halved (frame, 5);
  const PltImageShape quarter = halved (half, 3), eighth = halved (quarter, 3);
  const PltNonlinearity sigmoid = plt_usual_nonlinearity (PLT_ACTIVATION_SIGMOID);

  return (PltLayerStack){
    .layers = {
      { PLT_LAYER_CONVOLUTION, frame, wide, 3, 3, 1, 1, f },
      { PLT_LAYER_MAX_POOL, wide, half, 2, 2, .stride = 2 },
      { PLT_LAYER_CONVOLUTION, half, quarter, 3, 3, 2, 1, f },
      { PLT_LAYER_AVERAGE_POOL, quarter, eighth, 2, 2, .stride = 2 },
      dense_layer (plt_image_n_values (eighth), CODE_SIZE, f),
      dense_layer (CODE_SIZE, plt_image_n_values (quarter), f),
      { PLT_LAYER_TRANSPOSED, quarter, half, 4, 4, 2, 1, f },
      { PLT_LAYER_TRANSPOSED, half, frame, 4, 4, 2, 1, sigmoid },
    },
    .n_layers = 8,
    .n_encoder_layers = 5,
  };
}

static Model *
model_new (int32_t height, int32_t width, PltActivation activation, PltPixelLoss loss)
{
  const PltRandom random = { 5, PLT_RANDOM_TEST };
  const PltImageShape frame = { height, width, 3 };
  Model *model = g_new0 (Model, 1);

  model->stack = every_layer (frame, plt_usual_nonlinearity (activation));
  model->n_parameters = plt_layer_stack_offset (&model->stack, model->stack.n_layers);
  model->frame_size = plt_image_n_values (frame);
  model->parameters = g_new (double, model->n_parameters);
  model->frames = g_malloc_n (N_FRAMES, model->frame_size);
  for (size_t i = 0; i < model->n_parameters; i++)
    model->parameters[i] = plt_random_uniform (random, i) - 0.5;
  for (size_t i = 0; i < N_FRAMES * model->frame_size; i++)
    model->frames[i] = (uint8_t) (256 * plt_random_pair (random, i).second);
  model->problem = (PltAutoencoderProblem){
    &model->stack,
    model->parameters,
    .frames = model->frames,
    .n_frames = N_FRAMES,
    .batch_size = N_FRAMES,
    .loss = loss,
    .training = { PLT_OPTIMIZER_ADAM, .momentum = 0.9, .rate = 0.01, .n_iterations = 40 },
  };
  return model;
}

/* The loss of all the frames, by its definition, from what the two halves give. */
static double
plain_loss (const Model *model, const Fixture *fixture)
{
  const size_t n = N_FRAMES * model->frame_size;
  g_autofree double *z = g_new (double, n), *y = g_new (double, n);
  double codes[N_FRAMES * CODE_SIZE];
  long double sum = 0;

  for (size_t i = 0; i < n; i++)
    z[i] = model->frames[i] / 255.0;
  fixture_apply (fixture, PLT_ENCODER, z, N_FRAMES, codes);
  fixture_apply (fixture, PLT_DECODER, codes, N_FRAMES, y);
  for (size_t i = 0; i < n; i++)
    sum += model->problem.loss == PLT_PIXEL_MSE ? (y[i] - z[i]) * (y[i] - z[i])
                                                : -z[i] * log (y[i]) - (1 - z[i]) * log (1 - y[i]);
  return (double) (sum / n);
}

/* With parameters @first to @end - 1 moved by @step, each up or down as its sign says. Always
 * on the CPU, since making a solver on a GPU is slow. */
static double
loss_after_step (const Model *model, size_t first, size_t end, const double *signs, double step)
{
  g_autofree double *moved = g_memdup2 (model->parameters, model->n_parameters * sizeof (double));
  const PltAutoencoderProblem problem = { &model->stack, moved, .batch_size = N_FRAMES };

  for (size_t i = first; i < end; i++)
    moved[i] += step * signs[i];

  g_autoptr (PltDevice) cpu = plt_cpu_open (PLT_ISA_BASELINE, 1);
  g_auto (Fixture) fixture = fixture_start (cpu, PLT_FLOAT64, &problem);
  return plain_loss (model, &fixture);
}

static void
check_slope (const Model *model, const double *gradient, size_t first, size_t end)
{
  const double step = 1e-6;
  g_autofree double *signs = g_new (double, end);
  double slope = 0, squares = 0;

  for (size_t i = first; i < end; i++)
    {
      signs[i] = plt_random_uniform ((PltRandom){ 9, PLT_RANDOM_TEST }, i) < 0.5 ? -1 : 1;
      slope += signs[i] * gradient[i];
      squares += gradient[i] * gradient[i];
    }

  const double difference = (loss_after_step (model, first, end, signs, step)
                             - loss_after_step (model, first, end, signs, -step))
                            / (2 * step);
  ck_assert_msg (squares > 1e-16, "parameters %zu to %zu have no gradient to check", first, end);
  /* The second term is the rounding of the two losses. */
  ck_assert_msg (fabs (slope - difference) <= 1e-6 * sqrt (squares) + 1e-15 / step,
                 "parameters %zu to %zu: slope %.12g, finite difference %.12g", first, end, slope,
                 difference);
}

START_TEST (gradient_matches_finite_differences)
{
  g_autoptr (Model) model = model_new (11, 9, _i / 2, _i % 2);
  g_auto (Fixture) fixture = fixture_start (plt_test_device (), PLT_FLOAT64, &model->problem);
  const double loss = plain_loss (model, &fixture);

  ck_assert_double_eq_tol (fixture_advance (&fixture, 1), loss, 1e-12);

  g_autofree double *gradient = fixture_read (&fixture, PLT_AUTOENCODER_GRADIENT);
  for (size_t i = 0; i < model->stack.n_layers; i++)
    if (!plt_layer_is_pool (&model->stack.layers[i]))
      {
        const size_t first = plt_layer_stack_offset (&model->stack, i);
        const size_t first_bias = first + plt_layer_n_weights (&model->stack.layers[i]);

        check_slope (model, gradient, first, first_bias);
        check_slope (model, gradient, first_bias, plt_layer_stack_offset (&model->stack, i + 1));
      }
}
END_TEST

static double *
parameters_after (PltDevice *device, PltPrecision precision, const Model *model, int64_t n)
{
  g_auto (Fixture) fixture = fixture_start (device, precision, &model->problem);

  ck_assert (isfinite (fixture_advance (&fixture, n)));
  return fixture_read (&fixture, PLT_AUTOENCODER_PARAMETERS);
}

/* Frames large enough for several groups on the CPU, the last one short. */
START_TEST (single_precision_has_the_same_gradient)
{
  g_autoptr (Model) model = model_new (47, 41, PLT_ACTIVATION_TANH, _i);
  g_autoptr (PltDevice) cpu = plt_cpu_open (PLT_ISA_BASELINE, 1);
  g_auto (Fixture) exact = fixture_start (cpu, PLT_FLOAT64, &model->problem);
  g_auto (Fixture) fixture = fixture_start (plt_test_device (), PLT_FLOAT32, &model->problem);
  const double loss = plain_loss (model, &exact);

  ck_assert_double_eq_tol (fixture_advance (&exact, 1), loss, 1e-12);
  ck_assert_double_eq_tol (fixture_advance (&fixture, 1), loss, 2e-5 * loss);

  g_autofree double *want = fixture_read (&exact, PLT_AUTOENCODER_GRADIENT);
  g_autofree double *got = fixture_read (&fixture, PLT_AUTOENCODER_GRADIENT);
  plt_assert_close ("gradient", got, want, model->n_parameters, 2e-5);
}
END_TEST

START_TEST (every_optimizer_descends_as_on_the_cpu)
{
  g_autoptr (Model) model = model_new (11, 9, PLT_ACTIVATION_TANH, PLT_PIXEL_MSE);
  g_autoptr (PltDevice) cpu = plt_cpu_open (PLT_ISA_BASELINE, 1);

  model->problem.training.optimizer = _i;
  model->problem.training.max_gradient_norm = 0.01;
  model->problem.batch_size = 3;

  g_auto (Fixture) fixture = fixture_start (plt_test_device (), PLT_FLOAT64, &model->problem);
  const double first_loss = plain_loss (model, &fixture);
  fixture_advance (&fixture, 8);
  ck_assert_double_lt (plain_loss (model, &fixture), first_loss);

  g_autofree double *got = fixture_read (&fixture, PLT_AUTOENCODER_PARAMETERS);
  g_autofree double *want = parameters_after (cpu, PLT_FLOAT64, model, 8);
  plt_assert_close ("parameters", got, want, model->n_parameters, 1e-10);
}
END_TEST

START_TEST (a_checkpoint_goes_on_to_the_same_bits)
{
  g_autoptr (Model) model = model_new (11, 9, PLT_ACTIVATION_ELU, PLT_PIXEL_BCE);

  model->problem.training.optimizer = PLT_OPTIMIZER_NADAM;
  model->problem.batch_size = 3;

  g_autofree double *want = parameters_after (plt_test_device (), _i, model, 9);
  g_auto (Fixture) fixture = fixture_start (plt_test_device (), _i, &model->problem);
  fixture_advance (&fixture, 1);
  plain_loss (model, &fixture);
  fixture_advance (&fixture, 3);

  g_autofree double *parameters = fixture_read (&fixture, PLT_AUTOENCODER_PARAMETERS);
  g_autofree double *moments = fixture_read (&fixture, PLT_AUTOENCODER_MOMENTS);
  model->problem.parameters = parameters;
  model->problem.moments = moments;
  model->problem.iteration = 4;

  g_autofree double *got = parameters_after (plt_test_device (), _i, model, 5);
  plt_assert_close ("parameters", got, want, model->n_parameters, 0);
}
END_TEST

START_TEST (thread_count_changes_nothing)
{
  g_autoptr (Model) model = model_new (47, 41, PLT_ACTIVATION_SWISH, PLT_PIXEL_MSE);
  g_autoptr (PltDevice) one = plt_cpu_open (plt_cpu_best_isa (), 1);
  g_autoptr (PltDevice) three = plt_cpu_open (plt_cpu_best_isa (), 3);
  g_autofree double *want = parameters_after (one, _i, model, 3);
  g_autofree double *got = parameters_after (three, _i, model, 3);

  plt_assert_close ("parameters", got, want, model->n_parameters, 0);
}
END_TEST

START_TEST (overflow_halts_before_the_update)
{
  g_autoptr (Model) model = model_new (11, 9, PLT_ACTIVATION_LEAKY_RELU, PLT_PIXEL_BCE);

  for (size_t i = 0; i < model->n_parameters; i++)
    model->parameters[i] *= 1e100;

  g_auto (Fixture) fixture = fixture_start (plt_test_device (), PLT_FLOAT64, &model->problem);
  ck_assert (isnan (fixture_advance (&fixture, 3)));

  g_autofree double *got = fixture_read (&fixture, PLT_AUTOENCODER_PARAMETERS);
  plt_assert_close ("parameters", got, model->parameters, model->n_parameters, 0);
}
END_TEST

START_TEST (too_many_frames_are_refused)
{
  g_autoptr (Model) model = model_new (11, 9, PLT_ACTIVATION_TANH, PLT_PIXEL_MSE);
  g_autoptr (GError) error = NULL;
  PltDevice *device = plt_test_device ();

  model->problem.n_frames = (size_t) 1 << 45;
  ck_assert_ptr_null (
      device->solvers[PLT_FLOAT32]->autoencoder->create (device, &model->problem, &error));
  ck_assert (g_error_matches (error, PLT_ERROR, PLT_ERROR_MEMORY));
}
END_TEST

void
plt_test_register (void)
{
  add_operator_tests ();
  plt_test_add_on_devices (gradient_matches_finite_differences, 2 * PLT_N_ACTIVATIONS);
  plt_test_add_on_devices (single_precision_has_the_same_gradient, 2);
  plt_test_add_on_devices (every_optimizer_descends_as_on_the_cpu, PLT_N_ELEMENTWISE_OPTIMIZERS);
  plt_test_add_on_devices (a_checkpoint_goes_on_to_the_same_bits, 2);
  plt_test_add_on_devices (overflow_halts_before_the_update, 1);
  plt_test_add_on_devices (too_many_frames_are_refused, 1);
  plt_test_add (thread_count_changes_nothing, 2);
}
