/* The stopping rule of classical NMF: when a solver scores its factors, and when it halts.
 * Nothing here depends on the units of X or on how good the start was. */
#pragma once

#include "shared/nmf/components.h"
#include "shared/nmf/extrapolation.h"
#include "shared/nmf/ops.h"

/* A score costs up to half an iteration. */
#define NMF_SCORE_PERIOD 10

/* In one period a component of length 1 may move this many times the tolerance. */
#define NMF_MOVEMENT_PER_TOLERANCE 10

/* With a weight w, extrapolated steps go about 1 / (1 - w) times as far as plain ones, and so may
 * a component that has settled. Only this share of w counts, or a fit could stop on a plateau that
 * plain steps would have crossed. */
#define NMF_MOVEMENT_DISCOUNT 0.8

/* How many periods in a row must be within the tolerance. */
#define NMF_CALM_PERIODS 3

/* A gain that is small but growing shows a fit on its way out of a saddle, unless it is under this
 * share of the tolerance, where rounding may be what grows. */
#define NMF_NEGLIGIBLE_GAIN 0.01

/* Exact plain steps never raise the objective, so this long without a new low is rounding at work.
 */
#define NMF_STALL_ITERATIONS 200

/* Starts zeroed. */
typedef struct
{
  int64_t iteration;
  PltHalt halt;
  int32_t n_calm_periods;
  double last_objective, last_gain; /* Of the period before. */
  PltPoint lowest;
  NmfExtrapolation extrapolation;
} NmfProgress;

PLT_FORMULA bool
nmf_ends_period (int64_t iteration)
{
  return iteration % NMF_SCORE_PERIOD == 0;
}

/* The first iterations do most of the work, so the curve has each of them. */
PLT_FORMULA bool
nmf_is_scored (int64_t iteration)
{
  return iteration < NMF_SCORE_PERIOD || nmf_ends_period (iteration);
}

/* Whether a solver keeps a copy of its factors from the end of one period to that of the next. */
PLT_FORMULA bool
nmf_keeps_factors (const PltNmfSettings *settings)
{
  return settings->tolerance > 0 || settings->extrapolates;
}

/* Whether the stopping rule compares the components with those that were kept a period ago. */
PLT_FORMULA bool
nmf_is_judged (const PltNmfSettings *settings, int64_t iteration)
{
  return settings->tolerance > 0 && nmf_ends_period (iteration);
}

/* Whether a component's column of W or row of H moved too far for the fit to have converged. */
PLT_FORMULA bool
nmf_is_unsettled (const NmfProgress *progress, const PltNmfSettings *settings, NmfMeasure in_w,
                  NmfMeasure in_h)
{
  const double limit =
      NMF_MOVEMENT_PER_TOLERANCE * settings->tolerance
      / (1 - NMF_MOVEMENT_DISCOUNT * nmf_extrapolation_weight (&progress->extrapolation));

  return nmf_has_moved (in_w, limit) || nmf_has_moved (in_h, limit);
}

/* Judges the score of the iteration just counted. @any_unsettled counts only if nmf_is_judged().
 * Returns: its point on the curve, which for a period that is undone is that of the kept factors.
 */
PLT_FORMULA PltPoint
nmf_note_score (NmfProgress *progress, const PltNmfSettings *settings, PltNmfScore score,
                bool any_unsettled)
{
  NmfExtrapolation *extrapolation = &progress->extrapolation;

  /* Multiplicative steps cross a plateau slowly, so while a component moves any gain will do. */
  const bool is_crossing =
      settings->method == PLT_NMF_MU && settings->tolerance > 0 && any_unsettled;

  if (settings->extrapolates && nmf_ends_period (progress->iteration))
    nmf_review_period (extrapolation, progress->iteration, score.objective,
                       is_crossing ? 0 : settings->tolerance);

  const PltPoint point = { progress->iteration, extrapolation->is_undone
                                                    ? extrapolation->kept_objective
                                                    : score.objective };

  if (!isfinite (point.objective))
    progress->halt = PLT_HALT_NOT_FINITE;
  else if (nmf_is_judged (settings, point.iteration) && !extrapolation->is_undone)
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
