/* The effective sample size as a function of the chains' length and of their burn-in. Each point
 * takes a sort of the variable, so a large run does this only for the variables with the least ESS.
 */
#pragma once

#include "mcmc/study.h"

/* Reports PLT_MCMC_GROWTH, unless the chains have weights or are very short. */
bool plt_study_growth (PltStudy *study, GError **error);

/* Reports PLT_MCMC_BURN_IN, unless the chains have weights or are very short. */
bool plt_study_burn_in (PltStudy *study, GError **error);
