/* PltMcmcOps's sum_powers() on the CPU. */
#pragma once

#include "cpu/mcmc/analysis.h"

#define plt_analysis_sum_powers PLT_VARIANT (plt_analysis_sum_powers)

bool plt_analysis_sum_powers (PltMcmc *mcmc, double *powers, GError **error);
