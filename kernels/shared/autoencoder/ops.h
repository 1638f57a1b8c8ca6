/* The operations that a back end supplies to train and apply a convolutional autoencoder on
 * single frames, and the problem that they take. docs/frames.md has the layers. */
#pragma once

#include "shared/learning/settings.h"

G_BEGIN_DECLS

/* An image is stored row by row, with the channels of a pixel side by side. */
typedef struct
{
  int32_t height, width, channels;
} PltImageShape;

static inline size_t
plt_image_n_pixels (PltImageShape shape)
{
  return (size_t) shape.height * (size_t) shape.width;
}

static inline size_t
plt_image_n_values (PltImageShape shape)
{
  return plt_image_n_pixels (shape) * (size_t) shape.channels;
}

/* A dense layer is a convolution of a one-pixel image, and a global pool is one whose window is the
 * whole image. */
typedef enum
{
  PLT_LAYER_CONVOLUTION,
  PLT_LAYER_TRANSPOSED, /* The adjoint of the convolution from its output to its input. */
  PLT_LAYER_AVERAGE_POOL,
  PLT_LAYER_MAX_POOL,
} PltLayerKind;

/* Its input has as many values as the output of the layer before, in any shape. */
typedef struct
{
  PltLayerKind kind;
  PltImageShape input, output;
  int32_t window_height, window_width, stride, padding;
  PltNonlinearity nonlinearity; /* Pools have none. */
} PltLayer;

static inline bool
plt_layer_is_pool (const PltLayer *layer)
{
  return layer->kind == PLT_LAYER_AVERAGE_POOL || layer->kind == PLT_LAYER_MAX_POOL;
}

/* The image that the window slides over. */
static inline PltImageShape
plt_layer_source (const PltLayer *layer)
{
  return layer->kind == PLT_LAYER_TRANSPOSED ? layer->output : layer->input;
}

/* The image with a pixel for each place of the window. */
static inline PltImageShape
plt_layer_map (const PltLayer *layer)
{
  return layer->kind == PLT_LAYER_TRANSPOSED ? layer->input : layer->output;
}

/* What the window covers. A filter has this shape, and there is one for each channel of the map. */
static inline PltImageShape
plt_layer_patch (const PltLayer *layer)
{
  const PltImageShape patch = { layer->window_height, layer->window_width,
                                plt_layer_source (layer).channels };

  return patch;
}

static inline size_t
plt_layer_n_weights (const PltLayer *layer)
{
  return (size_t) plt_layer_map (layer).channels * plt_image_n_values (plt_layer_patch (layer));
}

/* The filters, then a bias for each channel of the output. */
static inline size_t
plt_layer_n_parameters (const PltLayer *layer)
{
  return plt_layer_is_pool (layer) ? 0
                                   : plt_layer_n_weights (layer) + (size_t) layer->output.channels;
}

#define PLT_MAX_LAYERS 32

/* The last layer gives back the shape that the first one takes. */
typedef struct
{
  PltLayer layers[PLT_MAX_LAYERS];
  size_t n_layers;
  size_t n_encoder_layers; /* The last of them gives the code. */
} PltLayerStack;

/* Where the parameters of @layer start in the one vector that holds them all; for n_layers, their
 * number. */
static inline size_t
plt_layer_stack_offset (const PltLayerStack *stack, size_t layer)
{
  size_t offset = 0;

  for (size_t i = 0; i < layer; i++)
    offset += plt_layer_n_parameters (&stack->layers[i]);
  return offset;
}

typedef enum
{
  PLT_PIXEL_MSE,
  PLT_PIXEL_BCE, /* The last layer must be sigmoid. */
} PltPixelLoss;

/* The solver copies all of it. */
typedef struct
{
  const PltLayerStack *stack;
  const double *parameters; /* To start from. */
  const double *moments;    /* As read after @iteration iterations; NULL at the start. */
  int64_t iteration;

  const uint8_t *frames; /* 255 stands for 1. Bytes, since a recording has many. */
  size_t n_frames;       /* 0 for a solver that is never advanced. */
  size_t batch_size;     /* At least 1, and at most n_frames if there are any. */
  uint64_t seed;         /* Of the batches. */

  PltPixelLoss loss;
  PltTraining training;
} PltAutoencoderProblem;

typedef enum
{
  PLT_AUTOENCODER_PARAMETERS,
  PLT_AUTOENCODER_GRADIENT, /* Shaped alike: of the last iteration, before clipping. */
  PLT_AUTOENCODER_MOMENTS,  /* Twice as many: the optimiser's means, then its squares. */
} PltAutoencoderArray;

typedef enum
{
  PLT_ENCODER, /* From frames, with values from 0 to 1, to codes. */
  PLT_DECODER,
} PltAutoencoderHalf;

typedef struct PltAutoencoderSolver PltAutoencoderSolver;

struct PltAutoencoderOps
{
  PltAutoencoderSolver *(*create) (PltDevice *device, const PltAutoencoderProblem *problem,
                                   GError **error);

  /* Point k is the mean loss of batch k after k updates. An iteration whose loss or gradient is
   * not finite gives no point and no update, and halts the solver. */
  bool (*advance) (PltAutoencoderSolver *solver, PltAdvance *advance, GError **error);

  /* Takes @n_images through one half as it stands. This has no effect on the training. */
  bool (*apply) (PltAutoencoderSolver *solver, PltAutoencoderHalf half, const double *inputs,
                 size_t n_images, double *outputs, GError **error);

  bool (*read) (PltAutoencoderSolver *solver, PltAutoencoderArray array, double *values,
                GError **error);
  void (*free) (PltAutoencoderSolver *solver);
};

G_END_DECLS
