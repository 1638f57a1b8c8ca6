/* What a training run decides before its first iteration, from settled parameters and the data. */
#pragma once

#include "mtrnn/network/network.h"

/* Returns: (transfer full): for each sequence, whether it is held out; or NULL. */
bool *plt_mtrnn_choose_held_out (const PltParams *settled, const PltSequences *sequences,
                                 GError **error);

/* Makes glitches missing, and fills in the steps that start each sequence. Held-out values change
 * nothing in the others, and those after a prefix change nothing in it. Refuses a channel that has
 * no value in the training sequences. */
bool plt_mtrnn_clean (PltSequences *sequences, const bool *is_held_out, const PltParams *settled,
                      const PltReading *reading, GError **error);

/* Refuses channels that a softmax is to predict directly, unless they are probabilities. */
bool plt_mtrnn_check_probabilities (const PltParams *settled, const PltSequences *sequences,
                                    GError **error);

PltMtrnnShape plt_mtrnn_read_shape (const PltParams *settled, const PltSequences *sequences);

/* Returns: (transfer full): a random network with a state for each of @trained, scaled to hold
 * them. The parameters must have a "weight-range". */
PltMtrnn *plt_mtrnn_design (const PltParams *settled, const PltSequences *trained, GError **error);
