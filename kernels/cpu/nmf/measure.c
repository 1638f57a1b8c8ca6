#include "cpu/nmf/measure.h"

static NmfMeasure *
measures_of (const Solver *solver, const Side *side)
{
  return solver->measures + (size_t) (side - solver->sides) * solver->rank;
}

static void
measure_size (const Solver *solver, const Side *side, size_t k, int32_t thread)
{
  const real *entries = side->factor + k * side->stride;
  double sum = 0, squares = 0;

#pragma omp simd reduction(+ : sum, squares)
  for (size_t i = 0; i < side->n_bands * BAND; i++)
    {
      sum += entries[i];
      squares += (double) entries[i] * entries[i];
    }
  measures_of (solver, side)[k] = (NmfMeasure){ .sum = sum, .squares = squares };
}

static void
measure_size_and_change (const Solver *solver, const Side *side, size_t k, int32_t thread)
{
  const real *entries = side->factor + k * side->stride;
  const real *earlier = side->earlier + k * side->stride;
  double squares = 0, along = 0;

  measure_size (solver, side, k, thread);
#pragma omp simd reduction(+ : squares, along)
  for (size_t i = 0; i < side->n_bands * BAND; i++)
    {
      const double change = (double) entries[i] - earlier[i];

      squares += change * change;
      along += change * entries[i];
    }
  measures_of (solver, side)[k].change_squares = squares;
  measures_of (solver, side)[k].change_along = along;
}

void
plt_nmf_measure (const Solver *solver, bool with_changes)
{
  const size_t rank = solver->rank;

  for (const Side *side = solver->sides; side < solver->sides + PLT_NMF_N_SIDES; side++)
    plt_nmf_for_each (solver, side, with_changes ? measure_size_and_change : measure_size, rank,
                      NMF_MEASURE_SUMS * side->length);

  /* Every shard has the whole of H. The first one's sums serve all, so that they halt together. */
  if (plt_team_shard (solver->team) > 0)
    memset (solver->measures + rank, 0, rank * sizeof (NmfMeasure));
  plt_team_sum (solver->team, solver->measures, PLT_NMF_N_SIDES * rank * NMF_MEASURE_SUMS,
                PLT_FLOAT64, NULL);
}
