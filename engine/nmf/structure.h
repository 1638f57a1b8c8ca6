/* Whether X has anything for a second component to find. Consensus and the other criteria only
 * compare ranks, and so pick one even for noise. */
#pragma once

#include "nmf/census.h"

/* @x is the whole matrix. Returns: false if it is no further from rank 1 than noise would put it.
 */
bool plt_nmf_has_structure (const PltDevice *cpu, const PltNmfMatrix *x, uint64_t seed);
