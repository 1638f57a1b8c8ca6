/* Forecasts the rest of a sequence from its first steps, the prefix, and gives a baseline to beat.
 * docs/mtrnn.md has the method. Nothing here reads a value after a prefix. */
#pragma once

#include "mtrnn/network/runner.h"
#include "mtrnn/train/options.h"

typedef struct
{
  const PltMtrnn *network; /* With a state for each of the trained sequences. */
  const PltSequences *trained, *held_out;
  const size_t *prefixes; /* How many steps of each held-out sequence are known. */
  const double *ranges;   /* Of each channel in training. */
} PltForecastTask;

/* Returns: (transfer full): for each sequence, the steps in its prefix. They are at least the
 * delay, and fewer than it has. */
size_t *plt_forecast_prefixes (const PltMtrnnOptions *options, const PltSequences *sequences);

/* Returns: (transfer full): the held-out sequences, with the network's predictions after their
 * prefixes; or NULL. */
PltSequences *plt_forecast (const PltRunner *runner, const PltForecastTask *task, GError **error);

/* Returns: (transfer full): the held-out sequences, each continued after its prefix by the training
 * sequence that is nearest over that prefix. */
PltSequences *plt_forecast_baseline (const PltForecastTask *task);
