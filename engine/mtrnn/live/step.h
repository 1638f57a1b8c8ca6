/* A network that takes one row at a time, in the data's units. docs/running-live.md defines the
 * step, which network.h and network.onnx take too.
 *
 * A state is the N potentials, the steps taken, the most steps to take (0 for no limit), and for a
 * delay d above 1 the outputs that predict the next d rows, the nearest first. */
#pragma once

#include "mtrnn/network/network.h"

/* Places in a state, after the potentials. */
enum
{
  PLT_LIVE_STEPS,
  PLT_LIVE_LIMIT,
  PLT_LIVE_PENDING,
};

static inline size_t
plt_live_n_pending (const PltMtrnn *network)
{
  return network->model.delay > 1 ? network->model.delay * network->shape.n_io : 0;
}

static inline size_t
plt_live_state_size (const PltMtrnn *network)
{
  return plt_mtrnn_n_units (network->shape) + PLT_LIVE_PENDING + plt_live_n_pending (network);
}

/* Fills @state with the one that @sequence starts from. */
void plt_live_start (const PltMtrnn *network, size_t sequence, double *state);

/* Takes a row of channels, in which NaN stands for the network's own prediction, and predicts the
 * row `delay` steps later. Returns: false if the state was at its limit, and so is unchanged. */
bool plt_live_step (const PltMtrnn *network, const double *row, double *state, double *prediction);
