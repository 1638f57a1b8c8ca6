/* Leave-one-out cross-validation by Pareto-smoothed importance sampling (Vehtari, Gelman and Gabry
 * 2017), from the variables that hold each observation's log-likelihood. */
#pragma once

#include "mcmc/study.h"

/* Collective. Needs the summary. Reports PLT_MCMC_LOO and its metrics, if there are such variables,
 * selected or not. */
bool plt_study_loo (PltStudy *study, GError **error);

/* The kind's compare(): each run's elpd_diff below the best, and its se_diff. They are NaN for a
 * run that has no LOO, or another number of observations than the first that has. */
PltMatrix *plt_loo_compare (const PltRun *const *runs, size_t n_runs);

#define PLT_COLUMN_ELPD_DIFF "elpd_diff"
#define PLT_COLUMN_SE_DIFF "se_diff"
