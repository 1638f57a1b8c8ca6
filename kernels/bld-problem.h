/* What every back end works out from a Bayesian problem before it starts. */
#pragma once

#include "backend-bld.h"

G_BEGIN_DECLS

/* The part of the objective that does not depend on S, and what the rest needs of the prior. */
typedef struct
{
  double offset;
  double beta_sum, shape, rate;
} PltBldConstants;

/* Refuses a problem on which its method would break down. */
bool plt_bld_check_problem (const PltBldProblem *problem, GError **error);

PltBldConstants plt_bld_constants (const PltBldProblem *problem);

G_END_DECLS
