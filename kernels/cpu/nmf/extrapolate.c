#include "cpu/nmf/extrapolate.h"

/* What an entry costs, in multiply-adds. */
#define ENTRY_WORK 8

PLT_FORMULA void
extrapolate_as (PltNmfMethod method, real weight, real least, size_t n, real *entries,
                real *stepped)
{
#pragma omp simd
  for (size_t i = 0; i < n; i++)
    {
      const real now = entries[i];

      entries[i] = nmf_extrapolate (method, weight, least, now, stepped[i]);
      stepped[i] = now;
    }
}

static void
extrapolate_component (const Solver *solver, const Side *side, size_t k, int32_t thread)
{
  const real weight = (real) nmf_extrapolation_weight (&solver->progress.extrapolation);
  const real least = side->rules[k].least;
  real *entries = side->factor + k * side->stride, *stepped = side->stepped + k * side->stride;

  if (solver->settings.method == PLT_NMF_HALS)
    extrapolate_as (PLT_NMF_HALS, weight, least, side->length, entries, stepped);
  else
    extrapolate_as (PLT_NMF_MU, weight, least, side->length, entries, stepped);
}

void
plt_nmf_extrapolate (const Solver *solver, const Side *side)
{
  if (solver->settings.extrapolates)
    plt_nmf_for_each (solver, side, extrapolate_component, solver->rank, ENTRY_WORK * side->length);
}

void
plt_nmf_close_period (const Solver *solver)
{
  for (const Side *side = solver->sides; side < solver->sides + PLT_NMF_N_SIDES; side++)
    {
      const size_t n_bytes = solver->rank * side->stride * sizeof (real);

      if (solver->progress.extrapolation.is_undone)
        {
          memcpy (side->factor, side->earlier, n_bytes);
          memcpy (side->stepped, side->earlier, n_bytes);
        }
      else
        memcpy (side->earlier, side->factor, n_bytes);
    }
}
