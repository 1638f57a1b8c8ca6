/* Credible regions: the fullest bins of a histogram, taken until they hold a given mass. */
#pragma once

#include "mcmc/results.h"

#define PLT_N_REGIONS 3

extern const double plt_region_masses[PLT_N_REGIONS]; /* 68, 90 and 99 %. */

/* Returns: the share in the emptiest bin of the region. If all the bins together have less than
 * @mass, the region is every bin that is not empty. */
double plt_region_level (const double *shares, size_t n_bins, double mass);

/* Fills @levels with the heights at which contours of @density, a smoothed histogram, enclose each
 * region's mass of the unsmoothed @shares. Each lies halfway between the region's lowest bin and
 * the highest outside it, so that the contour passes between the two. */
void plt_region_outlines (const double *density, const double *shares, size_t n_bins,
                          double levels[PLT_N_REGIONS]);

/* Returns: (transfer full): a PltInterval for each unbroken piece of the region. */
GArray *plt_region_pieces (PltMarginal marginal, double mass);
