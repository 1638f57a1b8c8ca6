/* PltMcmcOps's summarise() on the CPU: moments, quantiles, R-hat and ESS of each variable. */
#pragma once

#include "cpu/mcmc/analysis.h"

#define plt_analysis_summarise PLT_VARIANT (plt_analysis_summarise)

bool plt_analysis_summarise (PltMcmc *mcmc, double *summaries, GError **error);
