/* Histograms of the variables of a block, each over a range that suits it. */
#pragma once

#include "mcmc/pass.h"

/* Returns: a range that is not finite if the summary gives none. */
PltInterval plt_histogram_range (const double *summary);

/* Returns: (transfer full): that of each variable. */
PltInterval *plt_histogram_ranges (const PltStudy *study, const size_t *variables,
                                   size_t n_variables);

/* Fills @n_bins @shares from the sum of @n_histograms that follow each other. */
void plt_share_out (const PltMass *histograms, size_t n_histograms, size_t n_bins, double *shares);

/* Adds PltMarginal details: for each variable to @pooled, and for each of its chains to @by_chain
 * unless that is NULL. */
bool plt_block_add_marginals (const PltVariableBlock *block, PltMatrix *pooled, PltMatrix *by_chain,
                              GError **error);
