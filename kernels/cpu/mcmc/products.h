/* PltMcmcOps's sum_products() on the CPU: the lower triangle of X W X', for the centred draws
 * X[n_variables x n_draws] and their weights W. */
#pragma once

#include "cpu/mcmc/analysis.h"

#define plt_analysis_sum_products PLT_VARIANT (plt_analysis_sum_products)

bool plt_analysis_sum_products (PltMcmc *mcmc, const double *means, double *sums, GError **error);
