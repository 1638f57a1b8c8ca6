/* One time step, forwards or backwards, for a sequence group: up to GROUP_SIZE sequences of a
 * batch that share each load of a weight. time-loop.h calls these steps in order. */
#pragma once

#include "cpu/mtrnn/packed-weights.h"

/* Consecutive slots of a batch, which are run together. */
typedef struct
{
  const PltNetwork *net;
  const PltBatch *batch;
  const PltPackedWeights *packed;
  const real *leak_rates; /* 1 / tau, padded with zeros. */
  size_t first, n_steps;  /* Its place in the batch, and the steps of its longest sequence. */
  PltSequenceRows sequences[GROUP_SIZE]; /* An unused entry has no steps. */
  real *products;                        /* Scratch: GROUP_SIZE rows. */
} PltSequenceGroup;

/* A step multiplies every slab, in shares of any size, and then finishes. */
typedef struct
{
  void (*begin) (const PltSequenceGroup *group);
  void (*multiply) (const PltSequenceGroup *group, size_t t, PltUnitRange share);
  void (*finish) (const PltSequenceGroup *group, size_t t);
} PltTimePass;

#define plt_forward_pass PLT_VARIANT (plt_forward_pass)
#define plt_backward_pass PLT_VARIANT (plt_backward_pass)
#define plt_sequence_group_loss PLT_VARIANT (plt_sequence_group_loss)

/* Fills the potentials, inputs and outputs, from step 1 up. */
extern const PltTimePass plt_forward_pass;

/* Fills the errors, and the sequences' gradients of biases, time constants and initial states, down
 * to step 0. */
extern const PltTimePass plt_backward_pass;

/* Returns: the sum of the units' losses, after the forward pass. */
double plt_sequence_group_loss (const PltSequenceGroup *group);
