/* dW[N x N] = Q'[N x R] X[R x N], in register tiles of GRADIENT_TILE_ROWS x SLAB_UNITS.
 *
 * STRETCH_STEPS rows of Q and X are copied at a time, so that a tile reads two contiguous
 * arrays: the errors of BAND_ROWS units, which stay in L2, and the inputs of one slab, which
 * stay in L1.
 *
 * BLAS is not used: it falls back to SSE on a processor newer than itself, and cannot skip the
 * units that are not connected. */
#include "cpu/mtrnn/gradient.h"

#define STRETCH_STEPS 128
#define BAND_TILES 24
#define BAND_ROWS (BAND_TILES * GRADIENT_TILE_ROWS)

typedef struct
{
  size_t first, n_steps;
  _Alignas(VECTOR_BYTES) vector inputs[STRETCH_STEPS][SLAB_VECTORS];
  real errors[BAND_TILES][STRETCH_STEPS][GRADIENT_TILE_ROWS];
} Stretch;

static void
add_tile (const PltNetwork *net, const Stretch *stretch, size_t tile, PltUnitRange rows,
          size_t column)
{
  vector sums[GRADIENT_TILE_ROWS][SLAB_VECTORS] = { 0 };

  for (size_t t = 0; t < stretch->n_steps; t++)
    for (size_t r = 0; r < GRADIENT_TILE_ROWS; r++)
      for (size_t v = 0; v < SLAB_VECTORS; v++)
        sums[r][v] += stretch->errors[tile][t][r] * stretch->inputs[t][v];

  for (size_t r = 0; r < GRADIENT_TILE_ROWS; r++)
    for (size_t v = 0; v < SLAB_VECTORS && rows.first + r < rows.end; v++)
      ((vector *) (net->gradient + (rows.first + r) * net->stride + column))[v] += sums[r][v];
}

static void
add_stretch (const PltNetwork *net, Stretch *stretch, PltUnitRange band)
{
  const size_t n_tiles = (band.end - band.first - 1) / GRADIENT_TILE_ROWS + 1;
  const real *errors = net->errors + stretch->first * net->stride + band.first;
  const real *inputs = net->inputs + stretch->first * net->stride;

  for (size_t t = 0; t < stretch->n_steps; t++)
    for (size_t tile = 0; tile < n_tiles; tile++)
      memcpy (stretch->errors[tile][t], errors + t * net->stride + tile * GRADIENT_TILE_ROWS,
              sizeof stretch->errors[0][0]);

  for (size_t column = 0; column < net->n_units; column += SLAB_UNITS)
    {
      const PltUnitRange neighbours = plt_slab_neighbours (net, column);

      for (size_t t = 0; t < stretch->n_steps; t++)
        memcpy (stretch->inputs[t], inputs + t * net->stride + column, sizeof stretch->inputs[0]);
      for (size_t tile = 0; tile < n_tiles; tile++)
        {
          const size_t first = band.first + tile * GRADIENT_TILE_ROWS;

          if (first < neighbours.end && first + GRADIENT_TILE_ROWS > neighbours.first)
            add_tile (net, stretch, tile, (PltUnitRange){ first, band.end }, column);
        }
    }
}

void
plt_sum_weight_gradient (const PltNetwork *net, PltUnitRange rows, size_t n_steps)
{
  Stretch stretch;

  memset (net->gradient + rows.first * net->stride, 0,
          (rows.end - rows.first) * net->stride * sizeof (real));
  for (size_t row = rows.first; row < rows.end; row += BAND_ROWS)
    for (stretch.first = 0; stretch.first < n_steps; stretch.first += STRETCH_STEPS)
      {
        stretch.n_steps = MIN (n_steps - stretch.first, STRETCH_STEPS);
        add_stretch (net, &stretch, (PltUnitRange){ row, MIN (row + BAND_ROWS, rows.end) });
      }
}
