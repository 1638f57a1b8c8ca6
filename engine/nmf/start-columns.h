/* The random start for the Frobenius loss. */
#pragma once

#include "nmf/start.h"

/* Sets W to random columns of X that are unlike each other, and H to least-squares weights. Only
 * this shard's rows of W are right. */
void plt_nmf_start_from_columns (const PltNmfBeginning *start, const PltNmfSketch *sketch,
                                 uint64_t seed);
