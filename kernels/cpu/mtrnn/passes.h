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
  PltTrack tracks[TEAM_SIZE]; /* A place that no member fills has no steps. */
  real *products;             /* Scratch: TEAM_SIZE rows. */
} PltTeam;

#define plt_team_forward PLT_VARIANT (plt_team_forward)
#define plt_team_backward PLT_VARIANT (plt_team_backward)

/* Fills the potentials, inputs and outputs. Returns: the sum of the units' losses. */
double plt_team_forward (const PltTeam *team);

/* Fills the errors, and the members' gradients of biases, time constants and initial states. */
void plt_team_backward (const PltTeam *team);
