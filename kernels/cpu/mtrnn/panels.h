/* The weights, laid out for multiplying a few rows at a time. */
#pragma once

#include "cpu/vector.h"
#include "math/mtrnn-network.h"

/* Each load of a weight serves this many sequences. */
#define SQUAD_SIZE 4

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
#define plt_panels_multiply PLT_VARIANT (plt_panels_multiply)

/* Copies @rows of W from the parameters. */
void plt_panels_pack (const PltPanels *panels, const PltNetwork *net, PltUnitRange rows);

/* Fills SQUAD_SIZE rows of @products. @panels is one of the two directions. */
void plt_panels_multiply (const PltNetwork *net, const real *panels,
                          const real *const rows[SQUAD_SIZE], real *products);
