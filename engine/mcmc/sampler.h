/* What each chain says of itself: its length, and the sampler's own columns after the burn-in. */
#pragma once

#include "mcmc/study.h"

/* Fills study->chains, and reports it. */
bool plt_study_sampler (PltStudy *study, GError **error);
