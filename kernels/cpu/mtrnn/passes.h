/* Takes a few sequences at a time through the network, forwards or backwards. */
#pragma once

#include "cpu/mtrnn/panels.h"

/* The members of a batch that are run together. */
typedef struct
{
  const PltNetwork *net;
  const PltBatch *batch;
  const PltPanels *panels;
  const real *leak_rates; /* 1 / tau, padded with zeros. */
  size_t first;
  PltTrack tracks[SQUAD_SIZE]; /* A place that no member fills has no steps. */
  real *products;              /* Scratch: SQUAD_SIZE rows. */
} PltSquad;

#define plt_squad_forward PLT_VARIANT (plt_squad_forward)
#define plt_squad_backward PLT_VARIANT (plt_squad_backward)

/* Fills the potentials, inputs and outputs. Returns: the sum of the units' losses. */
double plt_squad_forward (const PltSquad *squad);

/* Fills the errors, and the members' gradients of biases, time constants and initial states. */
void plt_squad_backward (const PltSquad *squad);
