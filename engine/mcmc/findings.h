/* The rules that a variable is judged by. */
#pragma once

#include "mcmc/study.h"

/* Sets the variable's finding, but for its autocorrelation time, from what is known so far. */
void plt_study_judge (const PltStudy *study, size_t variable);

/* Roughly how many times as long the chains must be for the variable to pass; 1 if it does. */
double plt_study_shortfall (const PltStudy *study, size_t variable);

/* How far the variable's most outlying chain lies from the rest, in standard errors; or NaN. */
double plt_study_outlier_sds (const PltStudy *study, size_t variable);
