/* What follows the passes: the loss, the rest of the gradient and the update. The count, the losses
 * and the decision to halt stay on the card. */
#pragma once

#include "cuda/mtrnn/products.cuh"

/* The host collects the losses after at most this many iterations. */
constexpr int64_t N_KEPT_LOSSES = 1024;

/* No kernel here has more blocks, each of which leaves a partial sum. */
constexpr size_t MAX_PARTIALS = 1024;

struct PltLedger
{
  PltDescent descent;
  double loss_gain;
  bool updates;                 /* Whether the iteration at hand moves the parameters. */
  double evaluated;             /* The sum of the units' losses in an evaluation. */
  double losses[N_KEPT_LOSSES]; /* A ring, by iteration. */
};

/* All on the card. */
struct PltBooks
{
  PltLedger *ledger;
  double *partial_losses, *partial_squares; /* MAX_PARTIALS each. */
};

#define plt_queue_score PLT_VARIANT (plt_queue_score)
#define plt_queue_update PLT_VARIANT (plt_queue_update)

/* After a forward pass: adds the batch's losses to `evaluated`, which the first batch resets. */
void plt_queue_score (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                      const PltBooks &books);

/* After both passes and the product for the weights' gradient. */
void plt_queue_update (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                       const PltTraining &training, const PltBooks &books);
