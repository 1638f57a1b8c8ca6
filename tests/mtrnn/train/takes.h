/* Made-up recordings of one length, for tests to spoil and to train on. */
#pragma once

#include "mtrnn/generate/helpers.h"
#include "mtrnn/network/network.h"

#include <math.h>

#define N_STEPS ((size_t) 60)

/* A small network. */
#define SMALL "fast", "12", "slow", "4", "threads", "1"

/* Sequences take0, take1 and so on: circles in x and y, each of another phase and size, and a
 * channel "still" that is always 7. */
PltSequences *takes_new (size_t n_takes);

/* Returns: the path of a scratch file, in which step t of sequence s is on line 2 + s N_STEPS + t.
 */
const char *write_takes (const PltSequences *takes);

PltRun *train_on (const PltSequences *takes, const char *const *settings);

static inline double
metric (const PltRun *run, const char *key)
{
  return plt_record_metric (run->record, key);
}

/* Returns: (transfer full): the network that @run stored. */
PltMtrnn *stored_network (const PltRun *run);
