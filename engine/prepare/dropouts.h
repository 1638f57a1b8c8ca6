/* Finds dropouts: runs of any length in which a sensor reports a placeholder, such as -9999, for
 * no reading. */
#pragma once

#include "prepare/outlier-search.h"

/* Whether @value is a customary code for "no reading": -9999, 999.9, 65535, 1e30 and the like. */
bool plt_is_fill_value (double value);

/* Appends the dropouts of @channel to @outliers, an array of PltOutlier, and makes them missing. */
void plt_dropouts_remove (PltSequences *sequences, PltOutlierSearch search, size_t channel,
                          GArray *outliers);
