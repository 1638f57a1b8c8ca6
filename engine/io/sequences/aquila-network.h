/* Reads and writes Aquila's network file, in Aquila's own terms. The file has no initial states. */
#pragma once

#include "io/sequences/aquila-sections.h"

/* The lines of [TRAINING], in order. Only the time constants and the range affect the network. */
typedef enum
{
  PLT_AQUILA_FINAL_ERROR,
  PLT_AQUILA_LEARNING_RATE,
  PLT_AQUILA_MOMENTUM,
  PLT_AQUILA_WEIGHT_RANGE,
  PLT_AQUILA_THRESHOLD,
  PLT_AQUILA_ITERATIONS,
  PLT_AQUILA_TAU_IO,
  PLT_AQUILA_TAU_FAST,
  PLT_AQUILA_TAU_SLOW,
  PLT_AQUILA_MIN,
  PLT_AQUILA_MAX,
  PLT_AQUILA_SEED,
  PLT_AQUILA_N_SETTINGS
} PltAquilaSetting;

typedef struct
{
  size_t counts[PLT_AQUILA_N_MODALITIES];
  size_t n_fast, n_slow;
  bool used_gpu; /* Written, but not read. */
  double settings[PLT_AQUILA_N_SETTINGS];
  PltMatrix *weights; /* N x (N + 1): row i has the weights to unit i, then its bias. */
} PltAquilaNetwork;

/* An error does not name the file. Clear @network whatever the outcome. Any thread. */
bool plt_aquila_network_load (PltAquilaNetwork *network, const char *path,
                              const PltReading *reading, GError **error);

/* Returns: (transfer full): the file's text. Weights keep six decimals, as Aquila's do. */
GBytes *plt_aquila_network_format (const PltAquilaNetwork *network);

void plt_aquila_network_clear (PltAquilaNetwork *network);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltAquilaNetwork, plt_aquila_network_clear)
