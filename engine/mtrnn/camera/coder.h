/* Applies a trained autoencoder on a device: encodes frames as code channels, and decodes those
 * into frames. */
#pragma once

#include "io/sequences/sequences.h"
#include "mtrnn/camera/autoencoder.h"

/* The most frames that are decoded at a time. */
#define PLT_CODER_BATCH 32

typedef struct
{
  const PltAutoencoderOps *ops;
  PltAutoencoderSolver *solver;
  PltAutoencoderDesign design;
} PltCoder;

PltCoder *plt_coder_new (const PltAutoencoder *autoencoder, PltDevice *device,
                         PltPrecision precision, GError **error);
void plt_coder_free (PltCoder *coder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltCoder, plt_coder_free)

/* Returns: (transfer full): @sequences with the codes of their @frames as further channels, called
 * code_1, code_2 and so on; or NULL. */
PltSequences *plt_coder_encode (const PltCoder *coder, const PltSequences *sequences,
                                const PltFrames *frames, GError **error);

/* Decodes the last columns of @n_rows of @rows, from @first on. @pixels run from 0 to 1. */
bool plt_coder_decode (const PltCoder *coder, const PltMatrix *rows, size_t first, size_t n_rows,
                       double *pixels, GError **error);

/* Returns: (transfer full): "code_1" for 0. */
char *plt_code_channel_name (size_t index);

/* Returns: how many of the channels hold a code, going by their @names. */
size_t plt_count_code_channels (const char *const *names);

/* As plt_frames_load(). */
PltFrames *plt_frames_load_for (const PltSequences *sequences, const bool *is_held_out,
                                const char *path, int32_t max_side, const PltReading *reading,
                                GError **error);
