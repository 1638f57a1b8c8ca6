/* Extrapolation: before an iteration, both factors go on in the direction that the last one took
 * them, by a weight below 1. The weight is constant through a scoring period, and the period's
 * score is its safeguard: if the objective rose, the factors are put back as they were and the
 * weight falls. That takes no further pass over X.
 *
 * Extrapolating W between its own step and that of H would be unstable above a weight of 1/2, as
 * each factor then overshoots to make up for the other. */
#pragma once

#include "shared/nmf/formulas.h"

/* The first steps decide which minimum a fit ends in, so they are plain: up to this iteration, for
 * as long as a period gains more than this share of the objective. */
#define NMF_PLAIN_ITERATIONS 50
#define NMF_STEEP_GAIN 0.003

/* The weight is Nesterov's, a / (a + 3), for an age a that grows by this much in a period. Half of
 * an age is rounded down to a multiple of the least, so that it comes to 0. */
#define NMF_AGE_PER_PERIOD 10
#define NMF_LEAST_AGE 4
#define NMF_GREATEST_AGE 1000

/* A rise by less than this share of the objective may be rounding, and is let stand. */
#define NMF_NEGLIGIBLE_RISE 1e-6

/* Starts zeroed. */
typedef struct
{
  int32_t age;           /* At 0 the steps are plain. */
  bool is_undone;        /* The last period is to be taken back. */
  double kept_objective; /* At the end of the last period that stood. */
} NmfExtrapolation;

PLT_FORMULA double
nmf_extrapolation_weight (const NmfExtrapolation *state)
{
  return state->age / (state->age + 3.0);
}

/* Judges the period that ended at @iteration with @objective, and sets the next one's age. That
 * falls too once the gain is within the @tolerance, which damps what would keep on oscillating. */
PLT_FORMULA void
nmf_review_period (NmfExtrapolation *state, int64_t iteration, double objective, double tolerance)
{
  const double gain = state->kept_objective - objective;
  const bool stays_plain =
      state->age == 0 && iteration < NMF_PLAIN_ITERATIONS && gain > NMF_STEEP_GAIN * objective;

  /* Written so that an objective that is not a number is undone too. */
  state->is_undone = state->age > 0 && !(-gain <= NMF_NEGLIGIBLE_RISE * state->kept_objective);
  if (!state->is_undone)
    state->kept_objective = objective;
  if (gain > tolerance * objective && !stays_plain)
    state->age = MIN (state->age + NMF_AGE_PER_PERIOD, NMF_GREATEST_AGE);
  else
    state->age = state->age / 2 / NMF_LEAST_AGE * NMF_LEAST_AGE;
}

/* How often HALS goes through the components of a row. A second sweep needs no pass over X. */
PLT_FORMULA int32_t
nmf_count_sweeps (const NmfExtrapolation *state)
{
  return state->age > 0 ? 2 : 1;
}

/* Returns: where an entry that went from @before to @now goes on to. None becomes 0, or a whole
 * component could be lost. For multiplicative steps a fall is by the factor of the opposite rise,
 * and ends at @least. */
PLT_FORMULA real
nmf_extrapolate (PltNmfMethod method, real weight, real least, real now, real before)
{
  const real ahead = now + weight * (now - before);

  if (method == PLT_NMF_HALS)
    return nmf_at_least (ahead, now / 4);

  const real fallen = nmf_at_least (now / (1 + weight * (1 - now / before)), least);
  return now < before && now > least ? fallen : nmf_at_least (ahead, now);
}
