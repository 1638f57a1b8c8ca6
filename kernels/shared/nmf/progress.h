/* The stopping rule of classical NMF: when a solver scores its factors, and when it halts.
 * Nothing here depends on the units of X or on how good the start was. */
#pragma once

#include "shared/nmf/components.h"
#include "shared/nmf/ops.h"

/* A score costs up to half an iteration. */
#define NMF_SCORE_PERIOD 10

/* In one period a component of length 1 may move this many times the tolerance. */
#define NMF_MOVEMENT_PER_TOLERANCE 10

/* How many periods in a row must be within the tolerance. */
#define NMF_CALM_PERIODS 3

/* A gain that is small but growing shows a fit on its way out of a saddle, unless it is under this
 * share of the tolerance, where rounding may be what grows. */
#define NMF_NEGLIGIBLE_GAIN 0.01

/* Exact steps never raise the objective, so this long without a new low is rounding at work. */
#define NMF_STALL_ITERATIONS 200

/* Starts zeroed. */
typedef struct
{
  int64_t iteration;
  PltHalt halt;
  int32_t n_calm_periods;
  double last_objective, last_gain; /* Of the period before. */
  PltPoint lowest;
} NmfProgress;

/* The first iterations do most of the work, so the curve has each of them. */
PLT_FORMULA bool
nmf_is_scored (int64_t iteration)
{
  return iteration < NMF_SCORE_PERIOD || iteration % NMF_SCORE_PERIOD == 0;
}

/* Whether the stopping rule compares the components with those of a period ago, and keeps them. */
PLT_FORMULA bool
nmf_is_judged (const PltNmfSettings *settings, int64_t iteration)
{
  return settings->tolerance > 0 && iteration % NMF_SCORE_PERIOD == 0;
}

/* Whether a component's column of W or row of H moved too far for the fit to have converged. */
PLT_FORMULA bool
nmf_is_unsettled (const PltNmfSettings *settings, NmfMeasure in_w, NmfMeasure in_h)
{
  const double limit = NMF_MOVEMENT_PER_TOLERANCE * settings->tolerance;

  return nmf_has_moved (in_w, limit) || nmf_has_moved (in_h, limit);
}

/* Judges the score of the iteration just counted. @any_unsettled counts only if nmf_is_judged().
 * Returns: its point on the curve. */
PLT_FORMULA PltPoint
nmf_note_score (NmfProgress *progress, const PltNmfSettings *settings, PltNmfScore score,
                bool any_unsettled)
{
  const PltPoint point = { progress->iteration, score.objective };

  if (!isfinite (score.objective))
    progress->halt = PLT_HALT_NOT_FINITE;
  else if (nmf_is_judged (settings, point.iteration))
    {
      const double gain = progress->last_objective - point.objective;
      const double allowed = settings->tolerance * point.objective;
      const bool is_calm = point.iteration > 0 && !any_unsettled && gain <= allowed;
      const bool is_growing = gain > progress->last_gain && gain > NMF_NEGLIGIBLE_GAIN * allowed;

      progress->n_calm_periods = is_calm ? progress->n_calm_periods + 1 : 0;
      progress->last_objective = point.objective;
      progress->last_gain = gain;
      if (point.iteration == 0 || point.objective < progress->lowest.objective)
        progress->lowest = point;

      if (progress->n_calm_periods >= NMF_CALM_PERIODS && !is_growing)
        progress->halt = PLT_HALT_CONVERGED;
      else if (point.iteration - progress->lowest.iteration >= NMF_STALL_ITERATIONS)
        progress->halt = PLT_HALT_STALLED;
    }
  return point;
}

/* Rounding can take the divergence of a perfect fit below 0. */
PLT_FORMULA PltNmfScore
nmf_score (double divergence, double penalties)
{
  const double least = divergence < 0 && isfinite (divergence) ? 0 : divergence;
  const PltNmfScore score = { least, least + penalties };

  return score;
}
