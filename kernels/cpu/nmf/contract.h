/* Sums over every entry of X, a tile at a time. */
#pragma once

#include "cpu/nmf/side.h"

#define plt_nmf_contract_tiles PLT_VARIANT (plt_nmf_contract_tiles)
#define plt_nmf_divergence_of_tiles PLT_VARIANT (plt_nmf_divergence_of_tiles)
#define plt_nmf_form_tile PLT_VARIANT (plt_nmf_form_tile)

/* Sums over the other side into @side's numerators and any denominators, chunk by chunk. */
void plt_nmf_contract_tiles (const Solver *solver, const Side *side);

/* Returns: the divergence of W H from this shard's rows of X. */
double plt_nmf_divergence_of_tiles (const Solver *solver);

/* Sets @y [@n x BAND] to W H at @band of @side and the other side's @n rows from @first on. */
void plt_nmf_form_tile (const Solver *solver, const Side *side, size_t band, size_t first, size_t n,
                        real *y);
