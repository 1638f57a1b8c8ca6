/* One time step's product on the CPU: Y[4 x N] = X[4 x N] W'[N x N] forwards, and X W backwards,
 * for a group of 4 sequences. W is first packed into slabs. A slab is the N x SLAB_UNITS weights
 * of SLAB_UNITS consecutive units, stored contiguously. */
#pragma once

#include "cpu/vector.h"
#include "shared/mtrnn/network.h"

/* Each load of a weight serves this many sequences. */
#define GROUP_SIZE 4

/* Units whose sums are formed together. The network's stride is a multiple of it. */
#define SLAB_VECTORS 2
#define SLAB_UNITS ((size_t) SLAB_VECTORS * LANES)

/* W and its transpose, each as stride / SLAB_UNITS slabs of N x SLAB_UNITS, so that a step
 * reads the weights from start to end. */
typedef struct
{
  real *forward, *backward;
} PltPackedWeights;

/* The units connected to any of the slab that starts at @unit. Connections go both ways. */
static inline PltUnitRange
plt_slab_neighbours (const PltNetwork *net, size_t unit)
{
  const size_t last = MIN (unit + SLAB_UNITS, net->n_units) - 1;

  return (PltUnitRange){ plt_mtrnn_neighbours (net->shape, unit).first,
                         plt_mtrnn_neighbours (net->shape, last).end };
}

#define plt_pack_weights PLT_VARIANT (plt_pack_weights)
#define plt_multiply_packed PLT_VARIANT (plt_multiply_packed)

/* Copies @rows of W from the parameters. */
void plt_pack_weights (const PltPackedWeights *packed, const PltNetwork *net, PltUnitRange rows);

/* Fills the columns @share, a range of whole slabs, of @products[GROUP_SIZE x stride]. @packed is
 * the forward or the backward array. At an odd @step the slabs are counted from the end, to start
 * with those that are still in the cache. */
void plt_multiply_packed (const PltNetwork *net, const real *packed,
                          const real *const rows[GROUP_SIZE], size_t step, PltUnitRange share,
                          real *products);
