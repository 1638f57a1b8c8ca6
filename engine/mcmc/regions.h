/* Credible regions: the fullest bins of a histogram, taken until they hold a given mass. */
#pragma once

#include "mcmc/results.h"

#define PLT_N_REGIONS 3

extern const double plt_region_masses[PLT_N_REGIONS]; /* 68, 90 and 99 %. */

/* Returns: the share in the emptiest bin of the region. If all the bins together have less than
 * @mass, the region is every bin that is not empty. */
double plt_region_level (const double *shares, size_t n_bins, double mass);

/* Returns: a level halfway between the region's and that of the fullest bin outside it, at which a
 * contour passes between the two and not through the middle of the region's emptiest bins. */
double plt_region_outline (const double *shares, size_t n_bins, double mass);

/* Returns: (transfer full): a PltInterval for each unbroken piece of the region. */
GArray *plt_region_pieces (PltMarginal marginal, double mass);
