/* Takes a few sequences at a time through one step of the network, forwards or backwards. */
#pragma once

#include "cpu/mtrnn/packed-weights.h"

/* The members of a batch that are run together. */
typedef struct
{
  const PltNetwork *net;
  const PltBatch *batch;
  const PltPanels *panels;
  const real *leak_rates; /* 1 / tau, padded with zeros. */
  size_t first, n_steps;  /* Its place in the batch, and the steps of its longest member. */
  PltSequenceRows tracks[SQUAD_SIZE]; /* A place that no member fills has no steps. */
  real *products;                     /* Scratch: SQUAD_SIZE rows. */
} PltSequenceGroup;

/* A step multiplies every panel, in shares of any size, and then finishes. */
typedef struct
{
  void (*begin) (const PltSequenceGroup *squad);
  void (*multiply) (const PltSequenceGroup *squad, size_t t, PltUnitRange share);
  void (*finish) (const PltSequenceGroup *squad, size_t t);
} PltPass;

#define plt_forward_pass PLT_VARIANT (plt_forward_pass)
#define plt_backward_pass PLT_VARIANT (plt_backward_pass)
#define plt_sequence_group_loss PLT_VARIANT (plt_sequence_group_loss)

/* Fills the potentials, inputs and outputs, from step 1 up. */
extern const PltPass plt_forward_pass;

/* Fills the errors, and the members' gradients of biases, time constants and initial states, down
 * to step 0. */
extern const PltPass plt_backward_pass;

/* Returns: the sum of the units' losses, after the forward pass. */
double plt_sequence_group_loss (const PltSequenceGroup *squad);
