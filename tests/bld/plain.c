#include "bld/plain.h"

#include <math.h>

PltBldProblem *
plt_bld_synthetic_new (size_t n_rows, size_t n_columns, size_t rank, double density)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  PltBldProblem *problem = g_new (PltBldProblem, 1);
  size_t *row_starts = g_new0 (size_t, n_rows + 1);
  uint32_t *columns = g_new (uint32_t, n_rows * n_columns);
  double *values = g_new (double, n_rows *n_columns);
  double *alpha = g_new (double, n_rows), *beta = g_new (double, rank);
  const size_t empty = 2;

  for (size_t i = 0, fibre = 0; i < n_rows; row_starts[++i] = fibre)
    for (size_t j = 0; j < n_columns; j++)
      if (i != empty && j != empty && g_rand_double (random) < density)
        {
          columns[fibre] = (uint32_t) j;
          values[fibre++] = g_rand_int_range (random, 1, i % 3 == j % 3 ? 32 : 8);
        }
  for (size_t i = 0; i < n_rows; i++)
    alpha[i] = g_rand_double_range (random, 0.1, 2);
  for (size_t k = 0; k < rank; k++)
    beta[k] = g_rand_double_range (random, 1, 3);

  *problem = (PltBldProblem){
    .x = { n_rows, n_columns, row_starts, columns, values, NULL },
    .rank = rank,
    .prior = { alpha, beta, 2, 0.25 },
    .stopping = { .interval = 10 },
    .seed = 7,
  };
  return problem;
}

void
plt_bld_synthetic_free (PltBldProblem *problem)
{
  g_free ((void *) problem->x.row_starts);
  g_free ((void *) problem->x.columns);
  g_free ((void *) problem->x.values);
  g_free ((void *) problem->prior.alpha);
  g_free ((void *) problem->prior.beta);
  g_free (problem);
}

static double
digamma (double x)
{
  double shift = 0;

  while (x < 10)
    shift -= 1 / x++;

  const double t = 1 / (x * x);
  const double tail = 1.0 / 240 - t * (1.0 / 132 - t * (691.0 / 32760 - t / 12));

  return shift + log (x) - 0.5 / x - t * (1.0 / 12 - t * (1.0 / 120 - t * (1.0 / 252 - t * tail)));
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
log_beta (const double *values, size_t n, size_t step)
{
  double total = -lgamma (sum (values, n, step));

  for (size_t i = 0; i < n; i++)
    total += lgamma (values[i * step]);
  return total;
}

void
plt_plain_bld_margins (const PltBldProblem *problem, const double *s, double *a, double *b)
{
  const PltBldCounts *x = &problem->x;
  const size_t rank = problem->rank;

  for (size_t i = 0; i < x->n_rows * rank; i++)
    a[i] = problem->prior.alpha[i / rank];
  for (size_t i = 0; i < x->n_columns * rank; i++)
    b[i] = problem->prior.beta[i % rank];
  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t fibre = x->row_starts[i]; fibre < x->row_starts[i + 1]; fibre++)
      for (size_t k = 0; k < rank; k++)
        {
          a[i * rank + k] += s[fibre * rank + k];
          b[x->columns[fibre] * rank + k] += s[fibre * rank + k];
        }
}

static double
fibre_terms (PltBldMethod method, const double *s, size_t rank, double count)
{
  double total = method == PLT_BLD_VB ? count * log (count) - lgamma (count + 1) : 0;

  for (size_t k = 0; k < rank; k++)
    if (s[k] > 0)
      total -= method == PLT_BLD_VB ? s[k] * log (s[k]) : lgamma (s[k] + 1);
  return total;
}

double
plt_plain_bld_objective (const PltBldProblem *problem, const double *s)
{
  const PltBldCounts *x = &problem->x;
  const PltBldPrior *prior = &problem->prior;
  const size_t rank = problem->rank;
  g_autofree double *a = g_new0 (double, x->n_rows *rank);
  g_autofree double *b = g_new0 (double, x->n_columns *rank);
  double total = 0;

  plt_plain_bld_margins (problem, s, a, b);
  for (size_t k = 0; k < rank; k++)
    total += log_beta (a + k, x->n_rows, rank) - log_beta (prior->alpha, x->n_rows, 1);
  for (size_t j = 0; j < x->n_columns; j++)
    {
      const double shape = prior->shape + sum (b + j * rank, rank, 1) - sum (prior->beta, rank, 1);

      total += log_beta (b + j * rank, rank, 1) - log_beta (prior->beta, rank, 1);
      total += prior->shape * log (prior->rate) - lgamma (prior->shape) + lgamma (shape)
               - shape * log (1 + prior->rate);
    }
  for (size_t fibre = 0; fibre < plt_bld_n_fibres (x); fibre++)
    total += fibre_terms (problem->method, s + fibre * rank, rank, x->values[fibre]);
  return total;
}

static void
step_mult (double *s, size_t rank, double count, const double *plus, const double *minus)
{
  const double total = sum (s, rank, 1);
  double mean_plus = 0, mean_minus = 0;

  for (size_t k = 0; k < rank; k++)
    {
      mean_plus += s[k] * plus[k] / count;
      mean_minus += s[k] * minus[k] / count;
    }
  for (size_t k = 0; k < rank; k++)
    s[k] *= count / total * (plus[k] + mean_minus) / (minus[k] + mean_plus + 1e-50);
}

static void
step_fibre (PltBldMethod method, double *s, size_t rank, double count, const double *b,
            const double *minus, double *plus)
{
  for (size_t k = 0; k < rank; k++)
    plus[k] = digamma (b[k]) - (method == PLT_BLD_VB ? 0 : digamma (s[k] + 1));
  if (method == PLT_BLD_MULT)
    {
      step_mult (s, rank, count, plus, minus);
      return;
    }

  for (size_t k = 0; k < rank; k++)
    s[k] = (method == PLT_BLD_VB ? 1 : s[k]) * exp (plus[k] - minus[k]);

  const double total = sum (s, rank, 1);

  for (size_t k = 0; k < rank; k++)
    s[k] *= count / total;
}

void
plt_plain_bld_step (const PltBldProblem *problem, double *s, size_t n_rows)
{
  const PltBldCounts *x = &problem->x;
  const size_t rank = problem->rank;
  g_autofree double *a = g_new0 (double, x->n_rows *rank);
  g_autofree double *b = g_new0 (double, x->n_columns *rank);
  g_autofree double *psi_sums = g_new (double, rank);
  g_autofree double *minus = g_new (double, rank);
  g_autofree double *plus = g_new (double, rank);

  plt_plain_bld_margins (problem, s, a, b);
  for (size_t k = 0; k < rank; k++)
    psi_sums[k] = digamma (sum (a + k, x->n_rows, rank));
  for (size_t i = 0; i < n_rows; i++)
    {
      for (size_t k = 0; k < rank; k++)
        minus[k] = psi_sums[k] - digamma (a[i * rank + k]);
      for (size_t fibre = x->row_starts[i]; fibre < x->row_starts[i + 1]; fibre++)
        step_fibre (problem->method, s + fibre * rank, rank, x->values[fibre],
                    b + x->columns[fibre] * rank, minus, plus);
    }
}
