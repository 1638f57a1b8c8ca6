/* Takes a few sequences at a time through the network, forwards or backwards. */
#pragma once

#include "cpu/vector.h"
#include "math/mtrnn.h"

/* Each load of a weight serves this many sequences. */
#define GROUP_SIZE 4

/* Units whose sums are formed together. The network's stride is a multiple of it. */
#define PANEL_VECTORS 2
#define PANEL_UNITS ((size_t) PANEL_VECTORS * LANES)

/* W and its transpose, each as stride / PANEL_UNITS panels of N x PANEL_UNITS, so that a step
 * reads the weights from start to end. */
typedef struct
{
  real *forward, *backward;
} PltPanels;

#define plt_panels_pack PLT_VARIANT (plt_panels_pack)
#define plt_group_forward PLT_VARIANT (plt_group_forward)
#define plt_group_backward PLT_VARIANT (plt_group_backward)

/* Copies @rows of W from the parameters. */
void plt_panels_pack (const PltPanels *panels, const PltNetwork *net, PltUnitRange rows);

/* The sequences from @first on that are run together. */
typedef struct
{
  const PltNetwork *net;
  const PltPanels *panels;
  size_t first;
  real feedback;
  real *potentials, *products; /* Scratch: GROUP_SIZE rows each. */
} PltGroup;

/* Fills the inputs and outputs. Returns: the sum of the squared errors. */
double plt_group_forward (const PltGroup *group);

/* Fills the errors, the bias gradients and the gradients of the initial states. */
void plt_group_backward (const PltGroup *group);
