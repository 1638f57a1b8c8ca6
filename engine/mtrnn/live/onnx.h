/* Writes a network's step as an ONNX model. */
#pragma once

#include "io/bytes/save.h"
#include "mtrnn/camera/autoencoder.h"
#include "mtrnn/network/network.h"

/* With an @autoencoder, which may be NULL, the model takes a frame in place of its code. */
void plt_live_write_onnx (const PltMtrnn *network, const PltAutoencoder *autoencoder,
                          PltDraft *draft);
