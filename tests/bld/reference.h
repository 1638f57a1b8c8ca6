/* The Bayesian cases of tests/reference/nmf, as problems. */
#pragma once

#include "bld/plain.h"

/* Returns: (transfer full): the case's counts and priors, with no method and no start. */
PltBldProblem *plt_bld_reference_new (const char *folder);

/* Returns: (transfer full): the fibres of the case's dense array @name at the non-zeros of @x. */
double *plt_bld_reference_fibres (const char *folder, const char *name, const PltBldCounts *x);
