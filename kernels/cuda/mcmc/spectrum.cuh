/* PltMcmcOps's sum_powers() on a GPU. */
#pragma once

#include "cuda/mcmc/analysis.cuh"

bool plt_cuda_analysis_sum_powers (PltMcmc *mcmc, double *powers, GError **error);
