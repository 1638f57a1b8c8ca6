/* The correlation matrix, n x n, of up to PLT_MAX_CORRELATED variables over all their kept draws.
 */
#pragma once

#include "mcmc/study.h"

#define PLT_MAX_CORRELATED ((size_t) 500)

/* Reports Pearson's r of every pair of @variables, which rise. */
bool plt_study_correlate (PltStudy *study, const GArray *variables, GError **error);
