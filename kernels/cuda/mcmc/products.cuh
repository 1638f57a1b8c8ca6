/* PltMcmcOps's sum_products() on a GPU: the lower triangle of X W X', for the centred draws
 * X[n_variables x n_draws] and their weights W. */
#pragma once

#include "cuda/mcmc/analysis.cuh"

bool plt_cuda_analysis_sum_products (PltMcmc *mcmc, const double *means, double *sums,
                                     GError **error);
