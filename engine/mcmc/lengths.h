/* How the effective sample size answers to the chains' length and to their burn-in. Each takes many
 * sorts of a variable, so a large run does it only for the variables with the least ESS. */
#pragma once

#include "mcmc/study.h"

/* Reports PLT_MCMC_GROWTH, unless the chains have weights or are very short. */
bool plt_study_growth (PltStudy *study, GError **error);

/* Reports PLT_MCMC_BURN_IN, unless the chains have weights or are very short. */
bool plt_study_burn_in (PltStudy *study, GError **error);
