/* The kernels of an iteration that follow the time loop: the loss, the gradient's rows other
 * than W, and the optimiser's update. Each call queues them on the device's stream. */
#pragma once

#include "cuda/descent.cuh"
#include "shared/mtrnn/formulas.h"

#define plt_queue_score PLT_VARIANT (plt_queue_score)
#define plt_queue_gradient PLT_VARIANT (plt_queue_gradient)
#define plt_queue_accumulation PLT_VARIANT (plt_queue_accumulation)
#define plt_queue_adoption PLT_VARIANT (plt_queue_adoption)
#define plt_queue_update PLT_VARIANT (plt_queue_update)

/* After a forward pass: leaves the units' losses, times @scale, in the descent's partial sums.
 * Unless @sum is NULL, adds them to it, which the first batch resets. */
void plt_queue_score (const PltCudaDescent &descent, const PltNetwork &net, const PltBatch &batch,
                      double scale, double *sum);

/* After the score, the backward pass and the product for the weights' gradient. */
void plt_queue_gradient (const PltCudaDescent &descent, const PltNetwork &net,
                         const PltBatch &batch);

/* For a batch in parts: the first adds a part's gradient and loss to the network's sums, and the
 * second takes the sums for the batch's own. */
void plt_queue_accumulation (const PltCudaDescent &descent, const PltNetwork &net);
void plt_queue_adoption (const PltCudaDescent &descent, const PltNetwork &net);

void plt_queue_update (const PltCudaDescent &descent, const PltNetwork &net);
