#include "cpu/mtrnn/packed-weights.h"

#include "cpu/learning.h"

void
plt_panels_pack (const PltPanels *panels, const PltNetwork *net, PltUnitRange rows)
{
  const size_t n = net->n_units;

  for (size_t to = rows.first; to < rows.end; to++)
    {
      const real *weights = net->parameters + to * net->stride;
      real *column = panels->forward + (to - to % PANEL_UNITS) * n + to % PANEL_UNITS;

      for (size_t from = 0; from < n; from++)
        column[from * PANEL_UNITS] = weights[from];
      for (size_t from = 0; from < n; from += PANEL_UNITS)
        memcpy (panels->backward + from * n + to * PANEL_UNITS, weights + from,
                PANEL_UNITS * sizeof (real));
    }
}

/* The tile is SQUAD_SIZE x PANEL_VECTORS registers: eight sums hide the latency of two
 * multiply-add units, and fit every instruction set. */
void
plt_panels_multiply (const PltNetwork *net, const real *panels, const real *const rows[SQUAD_SIZE],
                     size_t step, PltUnitRange share, real *products)
{
  for (size_t done = share.first; done < share.end; done += PANEL_UNITS)
    {
      const size_t unit = step % 2 == 0 ? done : net->stride - PANEL_UNITS - done;
      const PltUnitRange neighbours = plt_panel_neighbours (net, unit);
      const vector *weights = (const vector *) (panels + unit * net->n_units);
      vector sums[SQUAD_SIZE][PANEL_VECTORS] = { 0 };

      for (size_t k = neighbours.first; k < neighbours.end; k++)
        for (size_t member = 0; member < SQUAD_SIZE; member++)
          for (size_t v = 0; v < PANEL_VECTORS; v++)
            sums[member][v] += rows[member][k] * weights[k * PANEL_VECTORS + v];

      for (size_t member = 0; member < SQUAD_SIZE; member++)
        for (size_t v = 0; v < PANEL_VECTORS; v++)
          *(vector *) (products + member * net->stride + unit + v * LANES) = sums[member][v];
    }
}
