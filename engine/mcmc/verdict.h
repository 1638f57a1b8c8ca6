/* The run in a sentence: what is wrong, in which variables, and what to do about it. */
#pragma once

#include "mcmc/tally.h"

void plt_study_give_verdict (const PltStudy *study, const PltTally *tally);
