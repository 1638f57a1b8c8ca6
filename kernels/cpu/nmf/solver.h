/* Iterates and scores one start of classical NMF on the CPU. With a team both calls are
 * collectives, and a failure is reported by the next collective. */
#pragma once

#include "cpu/nmf/side.h"

#define plt_nmf_advance PLT_VARIANT (plt_nmf_advance)
#define plt_nmf_score PLT_VARIANT (plt_nmf_score)

/* Runs up to advance->max_iterations iterations, each a step of W and then of H, and fills in the
 * rest of @advance. It ends early if the stopping rule halts. */
void plt_nmf_advance (Solver *solver, PltAdvance *advance);

/* Returns: the divergence and the objective of the present factors. */
PltNmfScore plt_nmf_score (const Solver *solver);
