/* The effective sample size as a function of the chains' length and of their burn-in. Each point
 * takes several passes over the draws, so a large run does this only for the variables with the
 * least ESS. */
#pragma once

#include "mcmc/study.h"

/* Reports PLT_MCMC_GROWTH and PLT_MCMC_BURN_IN, unless the chains have weights or are very short.
 */
bool plt_study_lengths (PltStudy *study, GError **error);
