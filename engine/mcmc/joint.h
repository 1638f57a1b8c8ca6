/* Variables taken together: their correlations, and the histograms of a corner plot. */
#pragma once

#include "mcmc/study.h"

bool plt_study_jointly (PltStudy *study, GError **error);
