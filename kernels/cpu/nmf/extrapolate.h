/* Extrapolates a factor, and keeps or undoes a period. shared/nmf/extrapolation.h has the method.
 */
#pragma once

#include "cpu/nmf/side.h"

#define plt_nmf_extrapolate PLT_VARIANT (plt_nmf_extrapolate)
#define plt_nmf_close_period PLT_VARIANT (plt_nmf_close_period)

/* Moves @side's factor on beyond its last step, if the solver extrapolates. */
void plt_nmf_extrapolate (const Solver *solver, const Side *side);

/* Once a period is scored: keeps a copy of both factors, or puts the last copy back. */
void plt_nmf_close_period (const Solver *solver);
