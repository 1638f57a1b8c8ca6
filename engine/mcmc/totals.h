/* The figures of a whole run: the extremes over the variables that are judged, and the totals over
 * the chains. */
#pragma once

#include "mcmc/study.h"

/* NaN if there is none. */
typedef struct
{
  double max_rhat, min_ess_bulk, min_ess_tail, max_tau;
  double min_ess;    /* Of those that the variables are judged by. */
  double more_draws; /* For each chain, to pass. NaN if more would not help. */
  double n_divergent, n_at_max_depth, min_ebfmi, acceptance;
  size_t n_judged, n_flagged, n_constant;
  size_t n_high_by_chance; /* Variables with an R-hat above PLT_SOUND_RHAT and within its limit. */
  bool are_parameters_constant; /* All of them, and there is one. */
} PltRunTotals;

PltRunTotals plt_totals_find (const PltStudy *study);

/* Returns: (transfer full): the sampler's own warnings as clauses, the gravest first. */
GPtrArray *plt_totals_list_sampler_warnings (const PltRunTotals *totals);

/* What to do about the gravest of the sampler's warnings. */
const char *plt_totals_sampler_advice (const PltRunTotals *totals);
