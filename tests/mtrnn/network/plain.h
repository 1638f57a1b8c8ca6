/* The formulas of docs/mtrnn.md as plain loops in float64, sharing no code with the solvers. */
#pragma once

#include "shared/mtrnn/ops.h"

/* For the sequences of one @batch: fills their @outputs, and @gradient unless it is NULL, in the
 * shapes that a solver gives them. Returns: the loss. */
double plt_plain_mtrnn (const PltMtrnnProblem *problem, size_t batch, double *outputs,
                        double *gradient);
