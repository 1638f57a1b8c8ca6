/* A finding is the main thing to say of one variable: a PltProblem, and a concern that orders the
 * variables from worst to best. The rules that decide it are here. */
#pragma once

#include "mcmc/study.h"

/* Sets the variable's finding, but for its autocorrelation time, from what is known so far. */
void plt_study_judge (const PltStudy *study, size_t variable);

/* Roughly how many times as long the chains must be for the variable to pass; 1 if it does. */
double plt_study_shortfall (const PltStudy *study, size_t variable);

/* Returns: the variable's summary over all its rows, unweighted, as far as that is known. */
const double *plt_study_plain_summary (const PltStudy *study, size_t variable);
