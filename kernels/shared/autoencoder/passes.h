/* The autoencoder's forward and backward passes over a batch of images, written once for every
 * back end in terms of operators.h. */
#pragma once

#include "shared/autoencoder/operators.h"

#define plt_workspace_init PLT_VARIANT (plt_workspace_init)
#define plt_workspace_forward PLT_VARIANT (plt_workspace_forward)
#define plt_workspace_backward PLT_VARIANT (plt_workspace_backward)

/* The arrays for up to @max_images at a time. */
typedef struct
{
  PltOperators *operators;
  const PltLayerStack *stack;
  real *parameters;
  size_t max_images;

  real *activities[PLT_MAX_LAYERS + 1]; /* The input of each layer, then the last one's output. */
  real *potentials[PLT_MAX_LAYERS];
  real *patches[PLT_MAX_LAYERS];    /* NULL where the source's pixels are the patches already. */
  int32_t *winners[PLT_MAX_LAYERS]; /* Of max pools. */
  real *errors[2];                  /* Layers take turns to fill them. */
} PltWorkspace;

/* Layers @first to @end - 1, with the number of values that an image has before and after. */
typedef struct
{
  size_t first, end;
  size_t n_inputs, n_outputs;
} PltLayerRange;

static inline PltLayerRange
plt_layer_range (const PltLayerStack *stack, size_t first, size_t end)
{
  const PltLayerRange range = { first, end, plt_image_n_values (stack->layers[first].input),
                                plt_image_n_values (stack->layers[end - 1].output) };

  return range;
}

static inline PltLayerRange
plt_layer_half (const PltLayerStack *stack, PltAutoencoderHalf half)
{
  return half == PLT_ENCODER ? plt_layer_range (stack, 0, stack->n_encoder_layers)
                             : plt_layer_range (stack, stack->n_encoder_layers, stack->n_layers);
}

/* A solver keeps its parameters, gradient, means and squares as the rows of one array, so that a
 * PltAutoencoderArray is the number of its first row. */
#define PLT_N_STATE_ROWS 4

static inline size_t
plt_autoencoder_array_rows (PltAutoencoderArray array)
{
  return array == PLT_AUTOENCODER_MOMENTS ? 2 : 1;
}

/* Takes the arrays from @operators. @stack and @parameters must outlast the workspace. */
void plt_workspace_init (PltWorkspace *space, PltOperators *operators, const PltLayerStack *stack,
                         real *parameters, size_t max_images);

/* From activities[layers.first] to activities[layers.end]. */
void plt_workspace_forward (const PltWorkspace *space, PltLayerRange layers, size_t n_images);

/* After all layers have gone forwards: from plt_pixel_error() in errors[0] to @gradient. */
void plt_workspace_backward (const PltWorkspace *space, PltPixelLoss loss, size_t n_images,
                             real *gradient);
