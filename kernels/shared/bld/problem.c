#include "shared/bld/problem.h"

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
sum (const double *values, size_t n, size_t step)
{
  double total = 0;

  for (size_t i = 0; i < n; i++)
    total += values[i * step];
  return total;
}

static double
sum_log_gamma (const double *values, size_t n, size_t step)
{
  double total = 0;

  for (size_t i = 0; i < n; i++)
    total += plt_log_gamma (values[i * step]);
  return total;
}

double
plt_bld_log_beta (const double *values, size_t n, size_t step)
{
  return sum_log_gamma (values, n, step) - plt_log_gamma (sum (values, n, step));
}

/* What the ELBO has for the counts themselves. */
static double
count_terms (const PltBldCounts *x)
{
  double total = 0;

  for (size_t i = 0; i < plt_bld_n_fibres (x); i++)
    {
      const double count = plt_bld_count (x, i);

      total += count * log (count) - plt_log_gamma_1p (count);
    }
  return total;
}

PltBldConstants
plt_bld_constants (const PltBldProblem *problem)
{
  const PltBldPrior *prior = &problem->prior;
  struct
  {
    double alpha, log_gamma, counts;
  } sums = { sum (prior->alpha, problem->x.n_rows, 1),
             sum_log_gamma (prior->alpha, problem->x.n_rows, 1),
             problem->method == PLT_BLD_VB ? count_terms (&problem->x) : 0 };

  plt_team_sum (problem->team, &sums, sizeof sums / sizeof (double), PLT_FLOAT64, NULL);

  const double per_component =
      problem->fixed_w != NULL ? 0 : plt_log_gamma (sums.alpha) - sums.log_gamma;
  const double per_column = prior->shape * log (prior->rate) - plt_log_gamma (prior->shape)
                            - plt_bld_log_beta (prior->beta, problem->rank, 1);
  const PltBldConstants constants = {
    .offset = (double) problem->rank * per_component + (double) problem->x.n_columns * per_column
              + sums.counts,
    .beta_sum = sum (prior->beta, problem->rank, 1),
    .shape = prior->shape,
    .rate = prior->rate,
  };

  return constants;
}

void
plt_bld_add_means (const PltBldProblem *problem, const double *a, const double *b, double *w,
                   double *h)
{
  const PltBldPrior *prior = &problem->prior;
  const size_t n_rows = problem->x.n_rows, n_columns = problem->x.n_columns, rank = problem->rank;
  const double beta_sum = sum (prior->beta, rank, 1);

  for (size_t k = 0; problem->fixed_w == NULL && k < rank; k++)
    {
      const double a_sum = sum (a + k, n_rows, rank);

      for (size_t i = 0; i < n_rows; i++)
        w[i * rank + k] += a[i * rank + k] / a_sum;
    }
  for (size_t j = 0; j < n_columns; j++)
    {
      const double b_sum = sum (b + j * rank, rank, 1);
      const double intensity = (prior->shape + fmax (b_sum - beta_sum, 0.0)) / (1 + prior->rate);

      for (size_t k = 0; k < rank; k++)
        h[k * n_columns + j] += intensity * b[j * rank + k] / b_sum;
    }
}
