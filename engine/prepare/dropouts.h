/* Finds the values that a sensor reports when it has none, however long it does so. */
#pragma once

#include "prepare/outliers.h"

/* Whether @value is a customary code for "no reading": -9999, 999.9, 65535, 1e30 and the like. */
bool plt_is_fill_value (double value);

/* Appends the dropouts of @channel to @outliers, an array of PltOutlier, and makes them missing. */
void plt_dropouts_remove (PltSequences *sequences, PltOutlierSearch search, size_t channel,
                          GArray *outliers);
