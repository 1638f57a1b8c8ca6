/* Looks through each variable's whole chains, burn-in included, for faults that R-hat and ESS can
 * miss: copies, stuck chains, transients and restarts. */
#pragma once

#include "mcmc/repeats.h"
#include "mcmc/restarts.h"
#include "mcmc/transient.h"

struct PltInspection
{
  PltCopies copies;
  PltStillChain still;
  PltStall stall;
  PltTransient transient;
  PltRestarts restarts;
  double rhat_of_runs; /* Of nested samples from several runs, each taken whole; or NaN. */
};

/* Fills study->inspections, study->standstill and study->suggested_burn_in. Needs study->by_chain,
 * unless the samples are nested. */
bool plt_study_inspect (PltStudy *study, GError **error);
