/* PltMcmcOps's summarise() on a GPU: moments, quantiles, R-hat and ESS of each variable. */
#pragma once

#include "cuda/mcmc/analysis.cuh"

bool plt_cuda_analysis_summarise (PltMcmc *mcmc, double *summaries, GError **error);
