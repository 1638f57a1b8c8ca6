/* Divides a run's memory between the draws, the stored results and the working arrays. */
#pragma once

#include "mcmc/study.h"

/* Sets the study's allowances, or refuses the run with the figure that it needs. */
bool plt_study_budget (PltStudy *study, GError **error);

/* Returns: how many variables to take at once, each with @n_copies of @n_draws on the host and with
 * @n_results. At least 1. */
size_t plt_study_count_fitting (const PltStudy *study, size_t n_draws, size_t n_copies,
                                size_t n_results);
