/* HALS where entries of X are missing. */
#pragma once

#include "cpu/nmf/side.h"

#define plt_nmf_update_masked PLT_VARIANT (plt_nmf_update_masked)

/* Takes a whole step of @side's factor; it needs no sums beforehand. */
void plt_nmf_update_masked (const Solver *solver, const Side *side);
