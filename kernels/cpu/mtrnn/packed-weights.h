/* The weights, laid out for multiplying a few rows at a time. */
#pragma once

#include "cpu/vector.h"
#include "shared/mtrnn/network.h"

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

/* The units connected to any of the panel that starts at @unit. Connections go both ways. */
static inline PltUnitRange
plt_panel_neighbours (const PltNetwork *net, size_t unit)
{
  const size_t last = MIN (unit + PANEL_UNITS, net->n_units) - 1;

  return (PltUnitRange){ plt_mtrnn_neighbours (net->shape, unit).first,
                         plt_mtrnn_neighbours (net->shape, last).end };
}

#define plt_panels_pack PLT_VARIANT (plt_panels_pack)
#define plt_panels_multiply PLT_VARIANT (plt_panels_multiply)

/* Copies @rows of W from the parameters. */
void plt_panels_pack (const PltPanels *panels, const PltNetwork *net, PltUnitRange rows);

/* Fills a @share of whole panels in SQUAD_SIZE rows of @products. @panels is one of the two
 * directions. Every other @step counts from the end, to start with those still in the cache. */
void plt_panels_multiply (const PltNetwork *net, const real *panels,
                          const real *const rows[SQUAD_SIZE], size_t step, PltUnitRange share,
                          real *products);
