/* What a training run decides before its first iteration, from its options and the data: the
 * held-out sequences, the cleaning of the data, the coding and the random network. */
#pragma once

#include "mtrnn/network/network.h"
#include "mtrnn/train/options.h"

/* Returns: (transfer full): for each sequence, whether it is held out; or NULL. */
bool *plt_mtrnn_choose_held_out (const PltMtrnnOptions *options, const PltSequences *sequences,
                                 GError **error);

/* Makes glitches missing, and fills in the steps that start each sequence. Held-out values change
 * nothing in the others, and those after a prefix change nothing in it. */
void plt_mtrnn_clean (PltSequences *sequences, const bool *is_held_out,
                      const PltMtrnnOptions *options, const PltReading *reading);

/* Refuses a channel that has no value in the training sequences. */
bool plt_mtrnn_check_channels (const PltSequences *sequences, const bool *is_held_out,
                               GError **error);

/* Refuses channels that a softmax is to predict directly, unless they are probabilities. */
bool plt_mtrnn_check_probabilities (const PltMtrnnOptions *options, const PltSequences *sequences,
                                    GError **error);

PltMtrnnShape plt_mtrnn_shape_for (const PltMtrnnOptions *options, const PltSequences *sequences);

/* Returns: (transfer full): a random network with a state for each of @trained, scaled to hold
 * them. The options must have a weight range. */
PltMtrnn *plt_mtrnn_design (const PltMtrnnOptions *options, const PltSequences *trained,
                            GError **error);

/* Returns: (transfer full): the feedback of each of @channels, which ends with NULL; or NULL if the
 * options name another. */
double *plt_mtrnn_read_feedback (const PltMtrnnOptions *options, const char *const *channels,
                                 GError **error);
