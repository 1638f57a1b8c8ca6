/* Sums over the listed entries of a sparse X, for beta 1 and 2 with nothing missing. */
#pragma once

#include "cpu/nmf/side.h"

#define plt_nmf_contract_listed PLT_VARIANT (plt_nmf_contract_listed)
#define plt_nmf_divergence_of_listed PLT_VARIANT (plt_nmf_divergence_of_listed)

/* Sums over the other side into @side's numerators, chunk by chunk. */
void plt_nmf_contract_listed (const Solver *solver, const Side *side);

/* Returns: the divergence of W H from this shard's rows of X, zeros included. */
double plt_nmf_divergence_of_listed (const Solver *solver);
