#include "cpu/nmf/solver.h"

#include "cpu/nmf/contract.h"
#include "cpu/nmf/extrapolate.h"
#include "cpu/nmf/masked.h"
#include "cpu/nmf/measure.h"
#include "cpu/nmf/sparse.h"
#include "cpu/nmf/update.h"

/* With @is_judged, it also measures how the components have changed. */
static PltNmfScore
score (const Solver *solver, bool is_judged)
{
  const NmfMeasure *w = solver->measures, *h = w + solver->rank;
  const bool has_penalties = nmf_has_penalties (&solver->settings);
  double divergence = solver->route.skips_zeros ? plt_nmf_divergence_of_listed (solver)
                                                : plt_nmf_divergence_of_tiles (solver);
  double penalties = 0;

  plt_team_sum (solver->team, &divergence, 1, PLT_FLOAT64, NULL);
  if (is_judged || has_penalties)
    plt_nmf_measure (solver, is_judged);
  for (size_t k = 0; has_penalties && k < solver->rank; k++)
    penalties += nmf_component_penalty (&solver->settings, w[k], h[k]);
  return nmf_score (divergence, penalties);
}

PltNmfScore
plt_nmf_score (const Solver *solver)
{
  return score (solver, false);
}

static void
find_unit_length_rules (const Solver *solver, PltNmfSide which)
{
  const NmfMeasure *own = solver->measures + which * solver->rank;
  const NmfMeasure *other = solver->measures + nmf_other_side (which) * solver->rank;

  plt_nmf_measure (solver, false);
  for (size_t k = 0; k < solver->rank; k++)
    solver->sides[which].rules[k] =
        nmf_unit_length_rule (&solver->settings, which, own[k], other[k]);
}

static void
step_side (const Solver *solver, PltNmfSide which)
{
  const Side *side = &solver->sides[which];

  if (solver->settings.penalises_at_unit_length)
    find_unit_length_rules (solver, which);
  if (solver->route.is_masked && solver->settings.method == PLT_NMF_HALS)
    {
      plt_nmf_update_masked (solver, side);
      return;
    }

  if (solver->route.skips_zeros)
    plt_nmf_contract_listed (solver, side);
  else
    plt_nmf_contract_tiles (solver, side);
  plt_nmf_update (solver, side);
}

static void
iterate (Solver *solver)
{
  plt_nmf_extrapolate (solver, &solver->sides[PLT_NMF_H]);
  if (!solver->settings.fixes_w)
    {
      plt_nmf_extrapolate (solver, &solver->sides[PLT_NMF_W]);
      step_side (solver, PLT_NMF_W);
    }
  step_side (solver, PLT_NMF_H);
  solver->progress.iteration++;
}

static void
add_point_if_due (Solver *solver, PltAdvance *advance)
{
  NmfProgress *progress = &solver->progress;

  if (progress->halt != PLT_HALT_NONE || !nmf_is_scored (progress->iteration))
    return;

  const NmfMeasure *w = solver->measures, *h = w + solver->rank;
  const PltNmfScore now = score (solver, nmf_is_judged (&solver->settings, progress->iteration));
  bool any_unsettled = false;

  for (size_t k = 0; k < solver->rank; k++)
    any_unsettled |= nmf_is_unsettled (progress, &solver->settings, w[k], h[k]);
  advance->points[advance->n_points++] =
      nmf_note_score (progress, &solver->settings, now, any_unsettled);
  if (nmf_keeps_factors (&solver->settings) && nmf_ends_period (progress->iteration))
    plt_nmf_close_period (solver);
}

void
plt_nmf_advance (Solver *solver, PltAdvance *advance)
{
  advance->n_points = 0;
  if (solver->progress.iteration == 0)
    add_point_if_due (solver, advance);
  for (int64_t i = 0; i < advance->max_iterations && solver->progress.halt == PLT_HALT_NONE; i++)
    {
      iterate (solver);
      add_point_if_due (solver, advance);
    }
  advance->iteration = solver->progress.iteration;
  advance->halt = solver->progress.halt;
}
