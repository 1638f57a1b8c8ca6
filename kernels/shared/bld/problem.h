/* The host's part of a Bayesian problem, for both back ends: its checks, the objective's
 * constants and the posterior means. */
#pragma once

#include "shared/bld/ops.h"

G_BEGIN_DECLS

/* The part of the objective that does not depend on S, and what the rest needs of the prior. */
typedef struct
{
  double offset;
  double beta_sum, shape, rate;
} PltBldConstants;

/* Refuses a problem on which its method would break down. */
bool plt_bld_check_problem (const PltBldProblem *problem, GError **error);

/* Collective over the problem's team. A failure is reported by the next collective. */
PltBldConstants plt_bld_constants (const PltBldProblem *problem);

/* The logarithm of the multivariate beta function, of @n values that lie @step apart. */
double plt_bld_log_beta (const double *values, size_t n, size_t step);

/* Adds the posterior means given the margins @a and @b: W to @w (n_rows x rank) unless it is fixed,
 * and H times each column's intensity to @h (rank x n_columns). */
void plt_bld_add_means (const PltBldProblem *problem, const double *a, const double *b, double *w,
                        double *h);

G_END_DECLS
