/* The rules that a variable is judged by. */
#pragma once

#include "mcmc/study.h"

/* Sets the problem, the concern and the odd chain of the variable's finding. @by_chain is its rows
 * of PLT_MCMC_BY_CHAIN, or NULL while they are not known. */
void plt_study_judge (const PltStudy *study, size_t variable, const double *by_chain);

double plt_required_ess (const PltStudy *study);

/* The lesser of a summary's two effective sizes, or the one that it has. */
double plt_lesser_ess (const double *summary);

/* Roughly how many times as long the chains must be for the variable to pass; 1 if it does. */
double plt_study_shortfall (const PltStudy *study, size_t variable);
