/* Images are matrices with a row for each pixel and a column for each channel. For P pixels of
 * the map, K values in a window and F filters:
 *
 *   convolution             map[P x F] = unfold (source)[P x K] filters'[K x F]
 *   transposed convolution  source = fold (map[P x F] filters[F x K])
 *   gradient of either      d filters[F x K] = map'[F x P] unfold (source)[P x K]
 *
 * unfold is im2col, and fold is its adjoint. Each convolution is the other's backward pass. In
 * the gradient, the layer's output is replaced by its errors. */
#include "shared/autoencoder/passes.h"

/* One layer at work on some images. */
typedef struct
{
  PltOperators *operators;
  const PltLayer *layer;
  PltConvolutionWindow window;
  size_t n_images;
  size_t offset; /* Of its parameters. */
  real *patches;
} Stage;

static PltConvolutionWindow
window_of (const PltLayer *layer)
{
  const PltImageShape source = plt_layer_source (layer), map = plt_layer_map (layer);
  const PltConvolutionWindow window = {
    { source.height, map.height, layer->window_height, layer->stride, layer->padding },
    { source.width, map.width, layer->window_width, layer->stride, layer->padding },
    source.channels,
  };

  return window;
}

static Stage
stage_of (const PltWorkspace *space, size_t index, size_t n_images)
{
  const PltLayer *layer = &space->stack->layers[index];
  const Stage stage = {
    space->operators,
    layer,
    window_of (layer),
    n_images,
    plt_layer_stack_offset (space->stack, index),
    space->patches[index],
  };

  return stage;
}

static PltOperand
pixel_rows (const Stage *stage, PltImageShape shape, real *values)
{
  const PltOperand block = { values, stage->n_images * plt_image_n_pixels (shape),
                             (size_t) shape.channels };

  return block;
}

static PltOperand
map_rows (const Stage *stage, real *map)
{
  return pixel_rows (stage, plt_layer_map (stage->layer), map);
}

static PltOperand
patch_rows (const Stage *stage, real *source)
{
  const PltOperand block = { stage->patches != NULL ? stage->patches : source,
                             stage->n_images * plt_window_n_places (stage->window),
                             (size_t) plt_window_patch_size (stage->window) };

  return block;
}

/* The layer's filters in @vector, which is the parameters or their gradient. */
static PltOperand
filter_rows (const Stage *stage, real *vector)
{
  const PltOperand block = { vector + stage->offset, (size_t) plt_layer_map (stage->layer).channels,
                             (size_t) plt_window_patch_size (stage->window) };

  return block;
}

static real *
biases_in (const Stage *stage, real *vector)
{
  return vector + stage->offset + plt_layer_n_weights (stage->layer);
}

/* Leaves the patches of @source behind. */
static void
convolve (const Stage *stage, real *parameters, real *source, real *map)
{
  if (stage->patches != NULL)
    plt_operator_unfold (stage->operators, stage->window, stage->n_images, source, stage->patches);
  plt_operator_multiply (stage->operators, PLT_A_B_TRANSPOSED, patch_rows (stage, source),
                         filter_rows (stage, parameters), map_rows (stage, map));
}

static void
spread (const Stage *stage, real *parameters, real *map, real *source)
{
  plt_operator_multiply (stage->operators, PLT_A_B, map_rows (stage, map),
                         filter_rows (stage, parameters), patch_rows (stage, source));
  if (stage->patches != NULL)
    plt_operator_fold (stage->operators, stage->window, stage->n_images, stage->patches, source);
}

/* Needs the patches that convolve() left of @source. */
static void
correlate (const Stage *stage, real *map, real *source, real *gradient)
{
  plt_operator_multiply (stage->operators, PLT_A_TRANSPOSED_B, map_rows (stage, map),
                         patch_rows (stage, source), filter_rows (stage, gradient));
}

static void
go_forward (const PltWorkspace *space, size_t index, size_t n_images)
{
  const Stage stage = stage_of (space, index, n_images);
  const PltLayer *layer = stage.layer;
  real *inputs = space->activities[index], *outputs = space->activities[index + 1];
  real *potentials = space->potentials[index];

  if (plt_layer_is_pool (layer))
    {
      plt_operator_pool (stage.operators, stage.window, n_images, inputs, outputs,
                         space->winners[index]);
      return;
    }
  if (layer->kind == PLT_LAYER_CONVOLUTION)
    convolve (&stage, space->parameters, inputs, potentials);
  else
    spread (&stage, space->parameters, inputs, potentials);
  plt_operator_activate (stage.operators, plt_activator (layer->nonlinearity),
                         biases_in (&stage, space->parameters),
                         pixel_rows (&stage, layer->output, potentials), outputs);
}

void
plt_workspace_forward (const PltWorkspace *space, PltLayerRange layers, size_t n_images)
{
  for (size_t index = layers.first; index < layers.end; index++)
    go_forward (space, index, n_images);
}

static void
go_backward (const PltWorkspace *space, size_t index, PltPixelLoss loss, size_t n_images,
             real *gradient)
{
  const Stage stage = stage_of (space, index, n_images);
  const PltLayer *layer = stage.layer;
  const size_t n_later = space->stack->n_layers - 1 - index;
  const PltOperand errors = pixel_rows (&stage, layer->output, space->errors[n_later % 2]);
  real *inputs = space->activities[index], *input_errors = space->errors[1 - n_later % 2];

  if (plt_layer_is_pool (layer))
    {
      plt_operator_unpool (stage.operators, stage.window, n_images, errors.values,
                           space->winners[index], input_errors);
      return;
    }
  if (n_later > 0 || loss != PLT_PIXEL_BCE)
    plt_operator_scale_by_slopes (stage.operators, plt_activator (layer->nonlinearity),
                                  space->potentials[index], space->activities[index + 1], errors);
  plt_operator_sum_rows (stage.operators, errors, biases_in (&stage, gradient));
  if (layer->kind == PLT_LAYER_TRANSPOSED)
    {
      convolve (&stage, space->parameters, errors.values, input_errors);
      correlate (&stage, inputs, errors.values, gradient);
      return;
    }
  correlate (&stage, errors.values, inputs, gradient);
  if (index > 0)
    spread (&stage, space->parameters, errors.values, input_errors);
}

void
plt_workspace_backward (const PltWorkspace *space, PltPixelLoss loss, size_t n_images,
                        real *gradient)
{
  for (size_t index = space->stack->n_layers; index-- > 0;)
    go_backward (space, index, loss, n_images, gradient);
}

static real *
take_images (const PltWorkspace *space, size_t n_values)
{
  return (real *) plt_operator_take (space->operators, space->max_images, n_values, sizeof (real));
}

static void
take_layer (PltWorkspace *space, size_t index)
{
  const PltLayer *layer = &space->stack->layers[index];
  const PltConvolutionWindow window = window_of (layer);
  const size_t n_outputs = plt_image_n_values (layer->output);
  const bool is_pointwise =
      layer->window_height * layer->window_width * layer->stride == 1 && layer->padding == 0;

  space->activities[index + 1] = take_images (space, n_outputs);
  if (layer->kind == PLT_LAYER_MAX_POOL)
    space->winners[index] = (int32_t *) plt_operator_take (space->operators, space->max_images,
                                                           n_outputs, sizeof (int32_t));
  if (plt_layer_is_pool (layer))
    return;
  space->potentials[index] = take_images (space, n_outputs);
  if (!is_pointwise)
    space->patches[index] =
        take_images (space, plt_window_n_places (window) * (size_t) plt_window_patch_size (window));
}

void
plt_workspace_init (PltWorkspace *space, PltOperators *operators, const PltLayerStack *stack,
                    real *parameters, size_t max_images)
{
  size_t largest = 0;

  memset (space, 0, sizeof *space);
  space->operators = operators;
  space->stack = stack;
  space->parameters = parameters;
  space->max_images = max_images;
  space->activities[0] = take_images (space, plt_image_n_values (stack->layers[0].input));
  for (size_t index = 0; index < stack->n_layers; index++)
    {
      take_layer (space, index);
      largest = MAX (largest, plt_image_n_values (stack->layers[index].output));
    }
  space->errors[0] = take_images (space, largest);
  space->errors[1] = take_images (space, largest);
}
