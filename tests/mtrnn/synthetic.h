/* Made-up problems, for the tests and the benchmark. */
#pragma once

#include "backend-mtrnn.h"

/* Sine waves and a random network, trained as by default. Sequence s has @max_length - s
 * @shortening steps, wrapping round so that it has at least two. */
PltMtrnnProblem *plt_synthetic_problem_new (PltMtrnnShape shape, size_t max_length,
                                            size_t shortening, PltActivation activation,
                                            double feedback);

/* Also frees any other problem whose arrays are its own. */
void plt_synthetic_problem_free (PltMtrnnProblem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltMtrnnProblem, plt_synthetic_problem_free)
