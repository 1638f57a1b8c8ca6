/* Whether SOAP, whose iterations are fewer but cost more, is quicker than Adam. */
#pragma once

#include "io/sequences/sequences.h"
#include "mtrnn/train/options.h"

/* Records the optimiser in the job's parameters, unless they have one. The choice does not depend
 * on the device. Fails if the network is too large for the one that they have. */
bool plt_mtrnn_choose_optimizer (PltJob *job, const PltSequences *sequences,
                                 const bool *is_held_out, GError **error);

/* Adds what the optimiser takes, beyond the gradient, over the whole training. */
void plt_mtrnn_add_optimizer_cost (PltCost *cost, const PltTraining *training, PltMtrnnShape shape);
