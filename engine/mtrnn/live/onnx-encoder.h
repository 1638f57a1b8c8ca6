/* The encoder of camera frames, as part of an ONNX graph. */
#pragma once

#include "mtrnn/camera/autoencoder.h"
#include "mtrnn/live/onnx-graph.h"

/* Adds the input `frame` of [batch, height, width, channels], with values from 0 to 1.
 * Returns: its code, [batch, code size]; NaN for a frame with a value that is not finite. */
const char *plt_onnx_encode_frame (PltOnnx *graph, const PltAutoencoder *autoencoder);
