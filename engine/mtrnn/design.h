/* What a training run decides before its first iteration, from settled parameters and the data. */
#pragma once

#include "mtrnn/network.h"

/* Returns: (transfer full): for each sequence, whether it is held out; or NULL. */
bool *plt_mtrnn_choose_held_out (const PltParams *settled, const PltSequences *sequences,
                                 GError **error);

/* Refuses channels that a softmax is to predict directly, unless they are probabilities. */
bool plt_mtrnn_check_probabilities (const PltParams *settled, const PltSequences *sequences,
                                    GError **error);

PltMtrnnShape plt_mtrnn_read_shape (const PltParams *settled, const PltSequences *sequences);

/* Returns: (transfer full): a random network with a state for each of @trained, scaled to hold
 * @all. The parameters must have a "weight-range". */
PltMtrnn *plt_mtrnn_design (const PltParams *settled, const PltSequences *all,
                            const PltSequences *trained, GError **error);
