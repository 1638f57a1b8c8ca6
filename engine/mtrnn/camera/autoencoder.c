#include "mtrnn/camera/autoencoder.h"

#include "io/bytes/reading.h"
#include "math/random.h"

#include <glib/gi18n.h>

/* The encoder halves a frame until its longer side is at most this. */
#define SMALLEST_SIDE 4
#define MAX_HALVINGS 8
G_STATIC_ASSERT (SMALLEST_SIDE << MAX_HALVINGS == PLT_MAX_FRAME_SIDE);
G_STATIC_ASSERT (3 * MAX_HALVINGS + 5 <= PLT_MAX_LAYERS);

/* The channels double with the first halvings, and the dense layers are as wide as the last. */
#define MAX_WIDENING 4

const PltChoice plt_pooling_choices[] = {
  [PLT_POOLING_STRIDED] = { "strided", N_ ("Strided convolution") },
  [PLT_POOLING_AVERAGE] = { "average", N_ ("Average") },
  [PLT_POOLING_MAX] = { "max", N_ ("Maximum") },
  [PLT_POOLING_GLOBAL] = { "global-average", N_ ("Strided, then global average") },
  { NULL, NULL },
};

static void
add_layer (PltLayerStack *stack, PltLayer layer)
{
  stack->layers[stack->n_layers++] = layer;
}

static void
add_dense (PltLayerStack *stack, size_t n_outputs, PltNonlinearity f)
{
  const size_t n_inputs = plt_image_n_values (stack->layers[stack->n_layers - 1].output);

  add_layer (stack, (PltLayer){ PLT_LAYER_CONVOLUTION,
                                { 1, 1, (int32_t) n_inputs },
                                { 1, 1, (int32_t) n_outputs },
                                1,
                                1,
                                1,
                                0,
                                f });
}

static void
add_halving (PltLayerStack *stack, const PltAutoencoderDesign *design, PltImageShape from,
             PltImageShape to)
{
  const PltImageShape unpooled = { from.height, from.width, to.channels };
  const PltLayerKind pool =
      design->pooling == PLT_POOLING_MAX ? PLT_LAYER_MAX_POOL : PLT_LAYER_AVERAGE_POOL;

  if (design->pooling == PLT_POOLING_STRIDED || design->pooling == PLT_POOLING_GLOBAL)
    {
      add_layer (stack,
                 (PltLayer){ PLT_LAYER_CONVOLUTION, from, to, 3, 3, 2, 1, design->nonlinearity });
      return;
    }
  add_layer (stack,
             (PltLayer){ PLT_LAYER_CONVOLUTION, from, unpooled, 3, 3, 1, 1, design->nonlinearity });
  add_layer (stack, (PltLayer){ pool, unpooled, to, 2, 2, .stride = 2 });
}

/* Fills @levels with the frame and its halves. Returns: the index of the last. */
static size_t
plan_levels (const PltAutoencoderDesign *design, PltImageShape levels[MAX_HALVINGS + 1])
{
  size_t n = 0;

  levels[0] = design->frame;
  do
    {
      levels[n + 1] = (PltImageShape){ (levels[n].height + 1) / 2, (levels[n].width + 1) / 2,
                                       design->n_filters * MIN (1 << n, MAX_WIDENING) };
      n++;
    }
  while (MAX (levels[n].height, levels[n].width) > SMALLEST_SIDE);
  return n;
}

/* The decoder's window is twice its stride, so that it covers all pixels alike. One of three would
 * leave a chequered pattern. */
static PltLayerStack
plan_layers (const PltAutoencoderDesign *design)
{
  const PltNonlinearity f = design->nonlinearity;
  const size_t n_hidden = (size_t) MAX (design->n_filters * MAX_WIDENING, design->code_size);
  PltImageShape levels[MAX_HALVINGS + 1];
  const size_t last = plan_levels (design, levels);
  PltLayerStack stack = { .n_layers = 0 };

  for (size_t i = 0; i < last; i++)
    add_halving (&stack, design, levels[i], levels[i + 1]);
  if (design->pooling == PLT_POOLING_GLOBAL)
    add_layer (&stack, (PltLayer){ PLT_LAYER_AVERAGE_POOL,
                                   levels[last],
                                   { 1, 1, levels[last].channels },
                                   levels[last].height,
                                   levels[last].width,
                                   .stride = 1 });
  add_dense (&stack, n_hidden, f);
  add_dense (&stack, (size_t) design->code_size, plt_usual_nonlinearity (PLT_ACTIVATION_TANH));
  stack.n_encoder_layers = stack.n_layers;

  add_dense (&stack, n_hidden, f);
  add_dense (&stack, plt_image_n_values (levels[last]), f);
  for (size_t i = last; i > 0; i--)
    add_layer (&stack, (PltLayer){ PLT_LAYER_TRANSPOSED, levels[i], levels[i - 1], 4, 4, 2, 1,
                                   i > 1 ? f : plt_usual_nonlinearity (PLT_ACTIVATION_SIGMOID) });
  return stack;
}

PltAutoencoder *
plt_autoencoder_new (const PltAutoencoderDesign *design, GError **error)
{
  g_autoptr (PltAutoencoder) autoencoder = g_new0 (PltAutoencoder, 1);

  autoencoder->design = *design;
  autoencoder->stack = plan_layers (design);
  autoencoder->n_parameters =
      plt_layer_stack_offset (&autoencoder->stack, autoencoder->stack.n_layers);
  autoencoder->parameters =
      plt_input_realloc (NULL, autoencoder->n_parameters, sizeof (double), error);
  if (autoencoder->parameters == NULL)
    return NULL;
  memset (autoencoder->parameters, 0, autoencoder->n_parameters * sizeof (double));
  return g_steal_pointer (&autoencoder);
}

void
plt_autoencoder_free (PltAutoencoder *autoencoder)
{
  g_free (autoencoder->parameters);
  g_free (autoencoder->moments);
  g_free (autoencoder->frames_checksum);
  g_free (autoencoder);
}

double
plt_autoencoder_design_cost (const PltAutoencoderDesign *design)
{
  const PltLayerStack stack = plan_layers (design);
  double cost = 0;

  for (const PltLayer *layer = stack.layers; layer < stack.layers + stack.n_layers; layer++)
    cost += (double) (plt_layer_n_parameters (layer) * plt_image_n_pixels (plt_layer_map (layer)));
  return cost;
}

/* The bound of uniform weights that pass a signal on at about its own size. */
static double
weight_bound (const PltLayer *layer)
{
  static const double variance_gains[PLT_N_ACTIVATIONS] = {
    [PLT_ACTIVATION_TANH] = 1,          [PLT_ACTIVATION_SIGMOID] = 16,   [PLT_ACTIVATION_RELU] = 2,
    [PLT_ACTIVATION_LEAKY_RELU] = 2,    [PLT_ACTIVATION_ELU] = 1.5,      [PLT_ACTIVATION_SWISH] = 3,
    [PLT_ACTIVATION_HARD_SIGMOID] = 16, [PLT_ACTIVATION_HARD_SWISH] = 3,
  };
  const int32_t overlap = layer->kind == PLT_LAYER_TRANSPOSED ? layer->stride * layer->stride : 1;
  const double n_inputs =
      (double) layer->window_height * layer->window_width * layer->input.channels / overlap;

  return sqrt (3 * variance_gains[layer->nonlinearity.activation] / n_inputs);
}

static void
find_mean_colour (const PltFrames *frames, double colour[3])
{
  const size_t n_pixels = frames->n_frames * plt_image_n_pixels (frames->shape);
  const size_t n_channels = (size_t) frames->shape.channels;

  for (size_t c = 0; c < n_channels; c++)
    {
      uint64_t sum = 0;

      for (size_t i = 0; i < n_pixels; i++)
        sum += frames->pixels[i * n_channels + c];
      colour[c] = CLAMP ((double) sum / (double) n_pixels / UINT8_MAX, 0.01, 0.99);
    }
}

/* Most of a frame is background. Left to the weights, learning it drives the code to its limits,
 * where it stays. So the first biases take the mean colour away and the last ones put it back. */
static void
centre_on_mean_colour (PltAutoencoder *autoencoder, const PltFrames *frames)
{
  const PltLayer *first = &autoencoder->stack.layers[0];
  const size_t n_weights = plt_layer_n_weights (first),
               n_channels = (size_t) frames->shape.channels;
  const size_t filter_size = plt_image_n_values (plt_layer_patch (first));
  double *parameters = autoencoder->parameters, colour[3] = { 0 };

  find_mean_colour (frames, colour);
  for (size_t i = 0; i < n_weights; i++)
    parameters[n_weights + i / filter_size] -= parameters[i] * colour[i % n_channels];
  for (size_t c = 0; c < n_channels; c++)
    parameters[autoencoder->n_parameters - n_channels + c] = log (colour[c] / (1 - colour[c]));
}

void
plt_autoencoder_randomise (PltAutoencoder *autoencoder, const PltFrames *frames, uint64_t seed)
{
  const PltRandom random = { seed, PLT_RANDOM_AUTOENCODER_WEIGHTS };
  const PltLayerStack *stack = &autoencoder->stack;

  for (size_t index = 0; index < stack->n_layers; index++)
    {
      const PltLayer *layer = &stack->layers[index];
      const size_t first = plt_layer_stack_offset (stack, index);

      if (plt_layer_is_pool (layer))
        continue;

      /* The last layer starts out faint, so that the first frames are of the mean colour. */
      const double bound = weight_bound (layer) / (index + 1 == stack->n_layers ? 8 : 1);
      for (size_t i = first; i < first + plt_layer_n_weights (layer); i++)
        autoencoder->parameters[i] = bound * (2 * plt_random_uniform (random, i) - 1);
    }
  centre_on_mean_colour (autoencoder, frames);
}
