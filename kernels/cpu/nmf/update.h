/* Steps a factor, once its sums over X are known. */
#pragma once

#include "cpu/nmf/side.h"

#define plt_nmf_summarise PLT_VARIANT (plt_nmf_summarise)
#define plt_nmf_read_numerators PLT_VARIANT (plt_nmf_read_numerators)
#define plt_nmf_update PLT_VARIANT (plt_nmf_update)

/* Fills in @side's summary. Returns: how many numbers it has. */
size_t plt_nmf_summarise (const Solver *solver, const Side *side);

/* Adds up the chunks of @band's numerators into @rows, which is the band's rows x rank. */
void plt_nmf_read_numerators (const Solver *solver, const Side *side, size_t band, double *rows);

/* Adds up the chunks of @side's sums, and steps its factor. */
void plt_nmf_update (const Solver *solver, const Side *side);
