/* A marginal is the histogram of one variable, stored as its range and the share of the draws in
 * each bin. These are made for a block of variables at a time. */
#pragma once

#include "mcmc/bin-range.h"
#include "mcmc/pass.h"

/* Fills @n_bins @shares from the sum of @n_histograms that follow each other. */
void plt_histogram_shares (const PltMass *histograms, size_t n_histograms, size_t n_bins,
                           double *shares);

/* Adds rows of marginals: for each variable to @pooled, and for each of its chains to @by_chain
 * unless that is NULL. */
bool plt_block_add_marginals (const PltVariableBlock *block, PltMatrix *pooled, PltMatrix *by_chain,
                              GError **error);
