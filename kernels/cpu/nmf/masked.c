/* HALS where entries are missing. Every row then has a B'B of its own, which would cost rank^2 for
 * each entry of X. Keeping the row's residuals up to date gives the same steps for a few times the
 * rank. A missing entry's residual is NaN, so the residuals are their own mask. */
#include "cpu/nmf/masked.h"

#include "cpu/nmf/contract.h"
#include "cpu/nmf/tiles.h"

static void
find_residuals (const Solver *solver, const Side *side, size_t band, real *residuals)
{
  _Alignas(VECTOR_BYTES) real room[TILE * BAND];

  for (size_t first = 0; first < side->other->length; first += TILE)
    {
      const size_t n = MIN (TILE, side->other->length - first);
      const real *x = plt_nmf_tile_of_x (side, band, first, n, room);
      real *tile = residuals + first * BAND;

      plt_nmf_form_tile (solver, side, band, first, n, tile);
#pragma omp simd
      for (size_t i = 0; i < n * BAND; i++)
        tile[i] = x[i] - tile[i];
    }
}

typedef struct
{
  real change[BAND]; /* In the component before, which the residuals have yet to take in. */
  real pull[BAND];   /* The residuals times this component of the other side. */
  real curvature[BAND];
} Component;

static void
sum_component (const Side *other, size_t k, real *restrict residuals, Component *restrict component)
{
  const real *now = other->factor + k * other->stride, *before = k > 0 ? now - other->stride : now;

  for (size_t q = 0; q < other->length; q++, residuals += BAND)
    {
      const real b = now[q], b_before = before[q];

#pragma omp simd
      for (size_t row = 0; row < BAND; row++)
        {
          const real residual = residuals[row] -= component->change[row] * b_before;

          component->pull[row] += nmf_if_observed (residual, residual * b);
          component->curvature[row] += nmf_if_observed (residual, b * b);
        }
    }
}

static void
hals_step_band (const Solver *solver, const Side *side, size_t band, int32_t thread)
{
  const size_t longer = MAX (side->length, side->other->length);
  real *residuals = solver->residuals + thread * longer * BAND;
  Component component = { 0 };

  find_residuals (solver, side, band, residuals);
  for (size_t k = 0; k < solver->rank; k++)
    {
      real *entries = side->factor + k * side->stride + band * BAND;

      sum_component (side->other, k, residuals, &component);
      for (size_t row = 0; row < BAND; row++)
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
  plt_nmf_for_each (solver, side, hals_step_band, side->n_bands,
                    side->other->length * BAND * solver->rank * 8);
}
