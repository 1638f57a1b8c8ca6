/* How high an R-hat, and how low an ESS, sound chains may show by chance. Both allow for the number
 * of variables, since the worst of thousands is worse than any one is likely to be. */
#pragma once

#include "mcmc/study.h"

/* Above this, the chains disagree however short they are. */
#define PLT_SEVERE_RHAT 1.1

/* The least ESS that is ever asked for, and the least of Kish's size. */
#define PLT_MIN_ESS 200

/* The chance that one rule flags any variable of a sound run. */
#define PLT_FALSE_ALARM_RATE 0.005

/* The ESS to aim for. */
double plt_wanted_ess (const PltStudy *study);

/* The ESS under which a variable gets a warning. */
double plt_required_ess (const PltStudy *study);

/* The R-hat above which a variable gets a warning. @summary's diagnostics are of @n_draws in all.
 */
double plt_rhat_limit (const PltStudy *study, const double *summary, size_t n_draws);

/* The PLT_SUMMARY_DRIFT above which a variable gets a warning. @summary's diagnostics are of
 * @n_draws in all. */
double plt_drift_limit (const PltStudy *study, const double *summary, size_t n_draws);
