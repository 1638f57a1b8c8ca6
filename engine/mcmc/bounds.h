/* The bounds that the files or --bounds state for the variables, once the draws have borne them
 * out. */
#pragma once

#include "mcmc/study.h"

/* Needs the variable's summary. Returns: infinities if none are stated, or the draws cross them;
 * for an angle, the turn that its draws lie in. */
PltBounds plt_study_bounds (const PltStudy *study, size_t variable);

/* Reports PLT_MCMC_BOUNDS, with a notice of those that the draws cross. */
void plt_study_report_bounds (const PltStudy *study);
