/* Each operator against PyTorch, through the solver's own interface. The operator sits between two
 * linear layers, in a network whose frame is one white pixel. The first layer's weights are x, so
 * their gradient is dx. The last one's are dy, with a bias that makes the loss's slope known. */
#include "mtrnn/camera/fixture.h"

#define FOLDER "mtrnn/operators"

/* Large beside dy . y, so that rounding that product does not show in the slope. */
#define RESIDUAL 4096.0

static const PltNonlinearity linear = { PLT_ACTIVATION_LEAKY_RELU, .alpha = 1 };
static const double tolerances[] = { [PLT_FLOAT32] = 2e-5, [PLT_FLOAT64] = 1e-10 };

/* Returns: (transfer full): the reference array, with channels moved from second place to last. */
static double *
reference (const char *operator_name, const char *part)
{
  g_autofree char *name = g_strconcat (operator_name, "_", part, NULL);
  const PltTestArray *array = plt_test_array (FOLDER, name);
  const size_t n_channels = array->n_dimensions == 4 ? array->shape[1] : 1;
  const size_t n_pixels = array->n_dimensions == 4 ? array->shape[2] * array->shape[3] : 1;
  double *values = g_new (double, array->n_values);

  for (size_t i = 0; i < array->n_values; i++)
    {
      const size_t plane = i / n_pixels, image = plane / n_channels;

      values[(image * n_pixels + i % n_pixels) * n_channels + plane % n_channels] =
          array->values[i];
    }
  return values;
}

/* One layer's inputs and results, for all its images. */
typedef struct
{
  PltLayer layer;
  PltPrecision precision;
  size_t n_images;
  double *weights, *biases; /* NULL for zeros. */
  double *x, *dy;
  double *y, *dx, *gradient; /* Out. */
} Probe;

static void
probe_clear (Probe *probe)
{
  double *arrays[] = { probe->weights, probe->biases, probe->x,       probe->dy,
                       probe->y,       probe->dx,     probe->gradient };

  for (size_t i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_free (arrays[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Probe, probe_clear)

static void
put (double *to, const double *from, size_t n)
{
  if (from != NULL)
    memcpy (to, from, n * sizeof (double));
}

static void
probe_image (Probe *probe, size_t image)
{
  const PltLayer *layer = &probe->layer;
  const size_t n_x = plt_image_n_values (layer->input), n_y = plt_image_n_values (layer->output);
  const PltLayerStack stack = {
    { dense_layer (1, n_x, linear), *layer, dense_layer (n_y, 1, linear) }, 3, 2
  };
  const size_t own = plt_layer_stack_offset (&stack, 1), last = plt_layer_stack_offset (&stack, 2);
  g_autofree double *parameters = g_new0 (double, last + n_y + 1);
  const PltAutoencoderProblem problem = {
    &stack,
    parameters,
    .frames = (uint8_t[]){ UINT8_MAX },
    .n_frames = 1,
    .batch_size = 1,
    .training = { PLT_OPTIMIZER_SGD, .schedule = PLT_SCHEDULE_CONSTANT },
  };
  double *y = probe->y + image * n_y, slope = 2 * RESIDUAL;

  put (parameters, probe->x + image * n_x, n_x);
  put (parameters + own, probe->weights, plt_layer_n_weights (layer));
  put (parameters + last - layer->output.channels, probe->biases, (size_t) layer->output.channels);
  put (parameters + last, probe->dy + image * n_y, n_y);
  parameters[last + n_y] = 1 + RESIDUAL;

  g_auto (Fixture) fixture = fixture_start (plt_test_device (), probe->precision, &problem);
  fixture_apply (&fixture, PLT_ENCODER, (double[]){ 1 }, 1, y);
  fixture_advance (&fixture, 1);

  g_autofree double *gradient = fixture_read (&fixture, PLT_AUTOENCODER_GRADIENT);
  for (size_t i = 0; i < n_y; i++)
    slope += 2 * parameters[last + i] * y[i];
  for (size_t i = 0; i < n_x; i++)
    probe->dx[image * n_x + i] = gradient[i] / slope;
  for (size_t i = own; i < last; i++)
    probe->gradient[i - own] += gradient[i] / slope;
}

static void
run_probe (Probe *probe)
{
  probe->y = g_new (double, probe->n_images *plt_image_n_values (probe->layer.output));
  probe->dx = g_new (double, probe->n_images *plt_image_n_values (probe->layer.input));
  probe->gradient = g_new0 (double, plt_layer_n_parameters (&probe->layer));
  for (size_t image = 0; image < probe->n_images; image++)
    probe_image (probe, image);
}

static void
assert_matches (const Probe *probe, const double *got, size_t n, const char *name, const char *part)
{
  g_autofree double *want = reference (name, part);
  g_autofree char *what = g_strconcat (name, "_", part, NULL);

  plt_assert_close (what, got, want, n, tolerances[probe->precision]);
}

/* Runs the probe on the operator's x and dy, and checks y and dx. */
static void
check_operator (Probe *probe, const char *name)
{
  const PltLayer *layer = &probe->layer;

  probe->x = reference (name, "x");
  probe->dy = reference (name, "dy");
  run_probe (probe);
  assert_matches (probe, probe->y, probe->n_images * plt_image_n_values (layer->output), name, "y");
  assert_matches (probe, probe->dx, probe->n_images * plt_image_n_values (layer->input), name,
                  "dx");
}

START_TEST (activations_match_the_reference)
{
  static const char *const names[PLT_N_ACTIVATIONS] = {
    "tanh", "sigmoid", "relu", "leaky_relu", "elu", "swish", "hard_sigmoid", "hard_swish",
  };
  const PltImageShape row = { 1, (int32_t) plt_test_array (FOLDER, "tanh_x")->n_values, 1 };
  g_auto (Probe) probe = {
    { PLT_LAYER_CONVOLUTION, row, row, 1, 1, 1, 0, plt_usual_nonlinearity (_i / 2) },
    _i % 2,
    .n_images = 1,
    .weights = g_memdup2 ((double[]){ 1 }, sizeof (double)),
  };

  check_operator (&probe, names[_i / 2]);
}
END_TEST

START_TEST (pools_match_the_reference)
{
  static const struct
  {
    const char *name;
    PltLayer layer;
  } pools[] = {
    { "avg_pool", { PLT_LAYER_AVERAGE_POOL, { 9, 7, 3 }, { 5, 4, 3 }, 3, 3, 2, .padding = 1 } },
    { "max_pool", { PLT_LAYER_MAX_POOL, { 9, 7, 3 }, { 5, 4, 3 }, 3, 3, 2, .padding = 1 } },
    { "global_avg_pool", { PLT_LAYER_AVERAGE_POOL, { 9, 7, 3 }, { 1, 1, 3 }, 9, 7, .stride = 1 } },
  };
  g_auto (Probe) probe = { pools[_i / 2].layer, _i % 2, .n_images = 2 };

  check_operator (&probe, pools[_i / 2].name);
}
END_TEST

START_TEST (max_pool_takes_the_first_of_equals)
{
  g_auto (Probe) probe = {
    { PLT_LAYER_MAX_POOL, { 2, 2, 1 }, { 1, 1, 1 }, 2, 2, .stride = 2 },
    PLT_FLOAT64,
    .n_images = 1,
    .x = g_memdup2 ((double[]){ -3, -1, -1, -2 }, 4 * sizeof (double)),
    .dy = g_memdup2 ((double[]){ 5 }, sizeof (double)),
  };

  run_probe (&probe);
  plt_assert_close ("dx", probe.dx, (double[]){ 0, 5, 0, 0 }, 4, 1e-12);
}
END_TEST

START_TEST (convolution_matches_the_reference)
{
  g_auto (Probe) probe = {
    { PLT_LAYER_CONVOLUTION, { 9, 7, 3 }, { 5, 4, 5 }, 3, 2, 2, 1, linear },
    _i,
    .n_images = 2,
    .weights = reference ("conv", "w"),
    .biases = reference ("conv", "b"),
  };
  const size_t n_weights = plt_layer_n_weights (&probe.layer);

  check_operator (&probe, "conv");
  assert_matches (&probe, probe.gradient, n_weights, "conv", "dw");
  assert_matches (&probe, probe.gradient + n_weights, 5, "conv", "db");
}
END_TEST

START_TEST (transposed_convolution_is_the_convolutions_way_back)
{
  g_auto (Probe) probe = {
    { PLT_LAYER_TRANSPOSED, { 5, 4, 5 }, { 9, 7, 3 }, 3, 2, 2, 1, linear },
    _i,
    .n_images = 2,
    .weights = reference ("conv", "w"),
    .x = reference ("conv", "dy"),
    .dy = reference ("conv", "x"),
  };

  run_probe (&probe);
  assert_matches (&probe, probe.y, 2 * plt_image_n_values (probe.layer.output), "conv", "dx");
  assert_matches (&probe, probe.gradient, plt_layer_n_weights (&probe.layer), "conv", "dw");
}
END_TEST

void
add_operator_tests (void)
{
  plt_test_add_on_devices (activations_match_the_reference, 2 * PLT_N_ACTIVATIONS);
  plt_test_add_on_devices (pools_match_the_reference, 2 * 3);
  plt_test_add_on_devices (max_pool_takes_the_first_of_equals, 1);
  plt_test_add_on_devices (convolution_matches_the_reference, 2);
  plt_test_add_on_devices (transposed_convolution_is_the_convolutions_way_back, 2);
}
