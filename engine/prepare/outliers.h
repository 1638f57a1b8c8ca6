/* Finds glitches in sequences, and makes them missing values. docs/mtrnn.md has the rule. */
#pragma once

#include "prepare/outlier-search.h"

/* Gives notices that say where they were. Does nothing if the reading's options keep outliers. */
void plt_outliers_remove (PltSequences *sequences, PltOutlierSearch search,
                          const PltReading *reading);
