/* When an NMF solver looks at its objective, and when it halts. */
#pragma once

#include "backend-nmf.h"
#include "math/real.h"

/* A score costs up to half an iteration. */
#define NMF_SCORE_PERIOD 10

/* Exact steps never raise the objective, so this long without a new low is rounding at work. */
#define NMF_STALL_ITERATIONS 200

/* Starts zeroed. */
typedef struct
{
  int64_t iteration;
  PltHalt halt;
  double first_violation;
  double first_error, last_error; /* sqrt (2 divergence), at whole periods. */
  PltPoint lowest;
} NmfProgress;

/* The first iterations do most of the work, so the curve has each of them. */
PLT_FORMULA bool
nmf_is_scored (int64_t iteration)
{
  return iteration < NMF_SCORE_PERIOD || iteration % NMF_SCORE_PERIOD == 0;
}

/* Counts an iteration. For HALS, @violation is the sum over its steps. */
PLT_FORMULA void
nmf_note_iteration (NmfProgress *progress, const PltNmfSettings *settings, double violation)
{
  if (++progress->iteration == 1)
    progress->first_violation = violation;

  if (!isfinite (violation))
    progress->halt = PLT_HALT_NOT_FINITE;
  else if (settings->method == PLT_NMF_HALS && settings->tolerance > 0
           && violation <= settings->tolerance * progress->first_violation)
    progress->halt = PLT_HALT_CONVERGED;
}

/* Judges the score of the iteration just counted.
 * Returns: its point on the curve. */
PLT_FORMULA PltPoint
nmf_note_score (NmfProgress *progress, const PltNmfSettings *settings, PltNmfScore score)
{
  const PltPoint point = { progress->iteration, score.objective };
  const double error = sqrt (2 * score.divergence);

  if (!isfinite (score.objective))
    progress->halt = PLT_HALT_NOT_FINITE;
  else if (point.iteration == 0)
    {
      progress->first_error = progress->last_error = error;
      progress->lowest = point;
    }
  else if (settings->tolerance > 0 && point.iteration % NMF_SCORE_PERIOD == 0)
    {
      if (point.objective < progress->lowest.objective)
        progress->lowest = point;

      if (settings->method == PLT_NMF_MU
          && progress->last_error - error <= settings->tolerance * progress->first_error)
        progress->halt = PLT_HALT_CONVERGED;
      else if (point.iteration - progress->lowest.iteration >= NMF_STALL_ITERATIONS)
        progress->halt = PLT_HALT_STALLED;
      progress->last_error = error;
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
