/* A convolutional autoencoder on the host: its layers, its parameters and its file. */
#pragma once

#include "base/params.h"
#include "io/sequences/frames.h"
#include "shared/autoencoder/ops.h"

/* What a run calls the file, and what it is called beside a network's. */
#define PLT_AUTOENCODER_FILE "autoencoder.safetensors"

#define PLT_MAX_FRAME_SIDE 1024
#define PLT_MAX_CODE_SIZE 1024
#define PLT_MAX_FILTERS 256

/* How the encoder makes a frame smaller. */
typedef enum
{
  PLT_POOLING_STRIDED,
  PLT_POOLING_AVERAGE,
  PLT_POOLING_MAX,
  PLT_POOLING_GLOBAL, /* Strided, and then each channel's mean. */
} PltPooling;

extern const PltChoice plt_pooling_choices[];

/* All that the layers follow from. */
typedef struct
{
  PltImageShape frame;
  int32_t code_size;
  int32_t n_filters; /* Of the first convolution. */
  PltPooling pooling;
  PltNonlinearity nonlinearity; /* Of the hidden layers. */
} PltAutoencoderDesign;

typedef struct
{
  PltAutoencoderDesign design;
  PltLayerStack stack;
  size_t n_parameters;
  double *parameters;

  /* For carrying on with its training. */
  int64_t iteration;
  double *moments;       /* NULL before and after the training. */
  char *frames_checksum; /* Of what it is trained on. */
} PltAutoencoder;

/* Its parameters are 0. Fails if they do not fit the memory. */
PltAutoencoder *plt_autoencoder_new (const PltAutoencoderDesign *design, GError **error);
void plt_autoencoder_free (PltAutoencoder *autoencoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltAutoencoder, plt_autoencoder_free)

/* Draws the parameters that a training on @frames starts from. */
void plt_autoencoder_randomise (PltAutoencoder *autoencoder, const PltFrames *frames,
                                uint64_t seed);

/* The multiply-adds that take one frame through the layers. */
double plt_autoencoder_design_cost (const PltAutoencoderDesign *design);

/* Both return (transfer full). An error does not name the file. */
GBytes *plt_autoencoder_to_bytes (const PltAutoencoder *autoencoder, PltPrecision precision);
PltAutoencoder *plt_autoencoder_from_bytes (GBytes *contents, GError **error);
