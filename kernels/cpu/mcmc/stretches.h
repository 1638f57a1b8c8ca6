/* PltMcmcOps's measure_stretches() on the CPU. */
#pragma once

#include "cpu/mcmc/analysis.h"

#define plt_analysis_measure_stretches PLT_VARIANT (plt_analysis_measure_stretches)

bool plt_analysis_measure_stretches (PltMcmc *mcmc, const PltRowSpan *stretches, PltMcmcNeeds only,
                                     PltEffectiveSizes *sizes, GError **error);
