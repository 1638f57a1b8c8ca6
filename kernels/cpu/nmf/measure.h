/* Sums over each component of both factors, for the penalties and the stopping rule. */
#pragma once

#include "cpu/nmf/side.h"

#define plt_nmf_measure PLT_VARIANT (plt_nmf_measure)

/* Collective: fills in the solver's measures, over all shards. @with_changes also takes each side's
 * change from its earlier copy. */
void plt_nmf_measure (const Solver *solver, bool with_changes);
