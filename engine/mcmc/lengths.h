/* The effective sample size as a function of the chains' length and of their burn-in. Each point
 * takes several passes over the draws, so a large run does this only for the variables with the
 * least ESS. */
#pragma once

#include "mcmc/study.h"

/* The most variables that either of the two takes. */
size_t plt_study_count_scanned (const PltStudy *study);

/* Reports PLT_MCMC_GROWTH and PLT_MCMC_BURN_IN, unless the chains have weights, are very short, or
 * have more than PLT_MAX_SCANNED_DRAWS.
 */
bool plt_study_lengths (PltStudy *study, GError **error);
