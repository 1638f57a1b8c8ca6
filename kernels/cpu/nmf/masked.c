/* HALS where entries are missing. Every row then has a B'B of its own, which would cost rank^2 for
 * each entry of X. Keeping the row's residuals up to date gives the same steps for a few times the
 * rank. A missing entry's residual is NaN, so the residuals are their own mask. */
#include "cpu/nmf/solver.h"

static void
find_residuals (const Solver *solver, const Side *side, size_t panel, real *residuals)
{
  _Alignas(VECTOR_BYTES) real room[TILE * PANEL];

  for (size_t first = 0; first < side->other->length; first += TILE)
    {
      const size_t n = MIN (TILE, side->other->length - first);
      const real *x = plt_nmf_tile_of_x (side, panel, first, n, room);
      real *tile = residuals + first * PANEL;

      plt_nmf_form_tile (solver, side, panel, first, n, tile);
#pragma omp simd
      for (size_t i = 0; i < n * PANEL; i++)
        tile[i] = x[i] - tile[i];
    }
}

typedef struct
{
  real change[PANEL]; /* In the component before, which the residuals have yet to take in. */
  real pull[PANEL];   /* The residuals times this component of the other side. */
  real curvature[PANEL];
} Component;

static void
sum_component (const Side *other, size_t k, real *restrict residuals, Component *restrict component)
{
  const real *now = other->factor + k * other->stride, *before = k > 0 ? now - other->stride : now;

  for (size_t q = 0; q < other->length; q++, residuals += PANEL)
    {
      const real b = now[q], b_before = before[q];

#pragma omp simd
      for (size_t row = 0; row < PANEL; row++)
        {
          const real residual = residuals[row] -= component->change[row] * b_before;

          component->pull[row] += nmf_if_observed (residual, residual * b);
          component->curvature[row] += nmf_if_observed (residual, b * b);
        }
    }
}

static void
sweep_panel (const Solver *solver, const Side *side, size_t panel, int32_t thread)
{
  const size_t longer = MAX (side->length, side->other->length);
  real *residuals = solver->residuals + thread * longer * PANEL;
  Component component = { 0 };

  find_residuals (solver, side, panel, residuals);
  for (size_t k = 0; k < solver->rank; k++)
    {
      real *entries = side->factor + k * side->stride + panel * PANEL;

      sum_component (side->other, k, residuals, &component);
      for (size_t row = 0; row < PANEL; row++)
        {
          const real slope = nmf_slope (side->rules[k], entries[row], component.pull[row], 0);
          const real next =
              nmf_hals_step (side->rules[k], entries[row], slope, component.curvature[row]);

          component.change[row] = next - entries[row];
          component.pull[row] = component.curvature[row] = 0;
          entries[row] = next;
        }
    }
}

void
plt_nmf_update_masked (const Solver *solver, const Side *side)
{
  plt_nmf_for_each (solver, side, sweep_panel, side->n_panels,
                    side->other->length * PANEL * solver->rank * 8);
}
