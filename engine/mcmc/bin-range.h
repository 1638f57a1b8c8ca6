/* The range that a variable's histograms cover, chosen from its row of the summary. */
#pragma once

#include "mcmc/study.h"

/* Returns: a range that is not finite if the summary gives none. */
PltInterval plt_histogram_range (const double *summary);

/* The range for draws that have no summary, such as those with a NaN, from the finite ones among
 * @values. */
PltInterval plt_histogram_range_of (const double *values, size_t n);

/* Returns: (transfer full): the range of each of @variables. */
PltInterval *plt_histogram_ranges (const PltStudy *study, const size_t *variables,
                                   size_t n_variables);
