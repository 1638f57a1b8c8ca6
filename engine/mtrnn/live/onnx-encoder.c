/* Plateau keeps a pixel's channels side by side, and ONNX keeps each channel as a plane. */
#include "mtrnn/live/onnx-encoder.h"

#include <math.h>

static const char *
transpose (PltOnnx *graph, const char *value, PltOnnxInts axes)
{
  plt_onnx_set_ints (graph, "perm", axes);
  return PLT_NODE (graph, "Transpose", value);
}

static const char *
to_planes (PltOnnx *graph, const char *images)
{
  return transpose (graph, images, PLT_INTS (0, 3, 1, 2));
}

static void
set_window (PltOnnx *graph, const PltLayer *layer, int32_t pad_below, int32_t pad_right)
{
  plt_onnx_set_ints (graph, "kernel_shape", PLT_INTS (layer->window_height, layer->window_width));
  plt_onnx_set_ints (graph, "strides", PLT_INTS (layer->stride, layer->stride));
  plt_onnx_set_ints (graph, "pads",
                     PLT_INTS (layer->padding, layer->padding, pad_below, pad_right));
}

/* At an odd side, the last window hangs over the edge. */
static const char *
pool (PltOnnx *graph, const PltLayer *layer, const char *planes)
{
  const PltImageShape from = layer->input, to = layer->output;

  set_window (graph, layer, (to.height - 1) * layer->stride + layer->window_height - from.height,
              (to.width - 1) * layer->stride + layer->window_width - from.width);
  return PLT_NODE (graph, layer->kind == PLT_LAYER_MAX_POOL ? "MaxPool" : "AveragePool", planes);
}

/* A dense layer sees the image before it as one pixel. */
static const char *
convolve (PltOnnx *graph, const PltLayer *layer, const double *parameters, const char *planes)
{
  const int32_t n_inputs = layer->input.channels, n_filters = layer->output.channels;
  const char *filters = to_planes (
      graph,
      plt_onnx_tensor (graph, parameters,
                       PLT_INTS (n_filters, layer->window_height, layer->window_width, n_inputs)));
  const char *biases =
      plt_onnx_tensor (graph, parameters + plt_layer_n_weights (layer), PLT_INTS (n_filters));

  if (plt_image_n_pixels (layer->input) == 1)
    planes = plt_onnx_reshape (graph, transpose (graph, planes, PLT_INTS (0, 2, 3, 1)),
                               PLT_INTS (0, n_inputs, 1, 1));
  set_window (graph, layer, layer->padding, layer->padding);
  return plt_onnx_activate (graph, layer->nonlinearity,
                            PLT_NODE (graph, "Conv", planes, filters, biases));
}

const char *
plt_onnx_encode_frame (PltOnnx *graph, const PltAutoencoder *autoencoder)
{
  const PltLayerStack *stack = &autoencoder->stack;
  const PltImageShape shape = autoencoder->design.frame;
  const char *frame =
      plt_onnx_input (graph, "frame", PLT_INTS (shape.height, shape.width, shape.channels));
  const char *planes = to_planes (graph, frame);

  for (size_t i = 0; i < stack->n_encoder_layers; i++)
    planes = plt_layer_is_pool (&stack->layers[i])
                 ? pool (graph, &stack->layers[i], planes)
                 : convolve (graph, &stack->layers[i],
                             autoencoder->parameters + plt_layer_stack_offset (stack, i), planes);

  const char *code = PLT_NODE (graph, "Flatten", planes);
  const char *known = plt_onnx_finite_mask (graph, PLT_NODE (graph, "Flatten", frame));
  plt_onnx_set_ints (graph, "axes", PLT_INTS (1));

  const char *is_whole = PLT_NODE (graph, "ReduceMin", known);
  return plt_onnx_choose (graph, is_whole, code, plt_onnx_scalar (graph, NAN));
}
