/* How a run's memory is shared between the draws, the results and the work. */
#pragma once

#include "mcmc/study.h"

/* Sets the study's allowances, or refuses the run with the figure that it needs. */
bool plt_study_budget (PltStudy *study, GError **error);

/* Returns: how many variables to take at once, each of @n_draws and with @n_results. At least 1. */
size_t plt_study_count_fitting (const PltStudy *study, size_t n_draws, size_t n_results);
