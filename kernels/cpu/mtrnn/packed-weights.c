#include "cpu/mtrnn/packed-weights.h"

#include "cpu/learning.h"

void
plt_pack_weights (const PltPackedWeights *packed, const PltNetwork *net, PltUnitRange rows)
{
  const size_t n = net->n_units;

  for (size_t to = rows.first; to < rows.end; to++)
    {
      const real *weights = net->parameters + to * net->stride;
      real *column = packed->forward + (to - to % SLAB_UNITS) * n + to % SLAB_UNITS;

      for (size_t from = 0; from < n; from++)
        column[from * SLAB_UNITS] = weights[from];
      for (size_t from = 0; from < n; from += SLAB_UNITS)
        memcpy (packed->backward + from * n + to * SLAB_UNITS, weights + from,
                SLAB_UNITS * sizeof (real));
    }
}

/* The tile is GROUP_SIZE x SLAB_VECTORS registers: eight sums hide the latency of two
 * multiply-add units, and fit every instruction set. */
void
plt_multiply_packed (const PltNetwork *net, const real *packed, const real *const rows[GROUP_SIZE],
                     size_t step, PltUnitRange share, real *products)
{
  for (size_t done = share.first; done < share.end; done += SLAB_UNITS)
    {
      const size_t unit = step % 2 == 0 ? done : net->stride - SLAB_UNITS - done;
      const PltUnitRange neighbours = plt_slab_neighbours (net, unit);
      const vector *weights = (const vector *) (packed + unit * net->n_units);
      vector sums[GROUP_SIZE][SLAB_VECTORS] = { 0 };

      for (size_t k = neighbours.first; k < neighbours.end; k++)
        for (size_t slot = 0; slot < GROUP_SIZE; slot++)
          for (size_t v = 0; v < SLAB_VECTORS; v++)
            sums[slot][v] += rows[slot][k] * weights[k * SLAB_VECTORS + v];

      for (size_t slot = 0; slot < GROUP_SIZE; slot++)
        for (size_t v = 0; v < SLAB_VECTORS; v++)
          *(vector *) (products + slot * net->stride + unit + v * LANES) = sums[slot][v];
    }
}
