/* The verdict: one sentence on what is wrong with a run, in which variables, and what to do. */
#pragma once

#include "mcmc/totals.h"

void plt_study_give_verdict (const PltStudy *study, const PltRunTotals *totals);
