#include "bld-problem.h"

#include "math/gamma.h"

#include <glib/gi18n-lib.h>

bool
plt_bld_check_problem (const PltBldProblem *problem, GError **error)
{
  if (problem->x.n_rows < 2)
    {
      g_set_error_literal (error, PLT_ERROR, PLT_ERROR_INPUT,
                           _ ("The Bayesian solvers need a matrix of at least two rows."));
      return false;
    }

  for (size_t k = 0; k < problem->rank; k++)
    if (problem->method == PLT_BLD_MULT && problem->prior.beta[k] < 1)
      {
        g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                             _ ("bld-mult diverges when the prior beta is below 1. "
                                "Raise it, or use bld-mirror."));
        return false;
      }
  return true;
}

static double
sum (const double *values, size_t n)
{
  double total = 0;

  for (size_t i = 0; i < n; i++)
    total += values[i];
  return total;
}

/* The logarithm of the multivariate beta function. */
static double
log_beta (const double *values, size_t n)
{
  double total = 0;

  for (size_t i = 0; i < n; i++)
    total += plt_log_gamma (values[i]);
  return total - plt_log_gamma (sum (values, n));
}

/* What the ELBO has for the counts themselves. */
static double
count_terms (const PltBldCounts *x)
{
  double total = 0;

  for (size_t i = 0; i < plt_bld_n_fibres (x); i++)
    total += x->values[i] * log (x->values[i]) - plt_log_gamma_1p (x->values[i]);
  return total;
}

PltBldConstants
plt_bld_constants (const PltBldProblem *problem)
{
  const PltBldPrior *prior = &problem->prior;
  const double per_component = -log_beta (prior->alpha, problem->x.n_rows);
  const double per_column = prior->shape * log (prior->rate) - plt_log_gamma (prior->shape)
                            - log_beta (prior->beta, problem->rank);
  const PltBldConstants constants = {
    .offset = (double) problem->rank * per_component + (double) problem->x.n_columns * per_column
              + (problem->method == PLT_BLD_VB ? count_terms (&problem->x) : 0),
    .beta_sum = sum (prior->beta, problem->rank),
    .shape = prior->shape,
    .rate = prior->rate,
  };

  return constants;
}
