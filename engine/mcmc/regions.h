/* Credible regions: the fullest bins of a histogram, taken until they hold a given mass. */
#pragma once

#include "mcmc/results.h"

/* Returns: the share in the emptiest bin of the region. If all the bins together have less than
 * @mass, the region is every bin that is not empty. */
double plt_region_level (const double *shares, size_t n_bins, double mass);

/* Returns: (transfer full): a PltInterval for each unbroken piece of the region. */
GArray *plt_region_pieces (PltMarginal marginal, double mass);
