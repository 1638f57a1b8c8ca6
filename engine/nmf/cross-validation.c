#include "nmf/cross-validation.h"

#include "cpu/device.h"
#include "nmf/held-out.h"

#define FEW_NON_ZEROS 20000
#define FOLDS_OF_LARGE_X 3

#define FOLD_ITERATIONS 2000

/* Added to a pool's error before its logarithm is taken, so that near-perfect predictions do not
 * decide: shares of its error at rank 1 and of the mean of those, and what rounding may leave. */
#define OWN_FLOOR 1e-3
#define COMMON_FLOOR 1e-6
#define ROUNDING_FLOOR 1e-9

/* With hardly any noise, what further ranks gain depends on where their fits stopped. So an error
 * below the first share of rank 1's need only be within the second factor of the best. */
#define NOISELESS_ERROR 0.01
#define NOISELESS_MARGIN 1.5

int64_t
plt_nmf_count_folds (const PltNmfData *data)
{
  return data->census.n_positive < FEW_NON_ZEROS ? PLT_NMF_N_FOLDS : FOLDS_OF_LARGE_X;
}

PltNmfOptions
plt_nmf_fold_options (const PltNmfOptions *options, size_t rank, size_t shorter_side)
{
  PltNmfOptions own = *options;

  if (!options->gave_init && rank <= shorter_side)
    own.init = PLT_NMF_INIT_NNDSVDA;
  own.max_iterations = MIN (options->max_iterations, FOLD_ITERATIONS);
  return own;
}

/* Returns: (transfer full): each pool's error at @rank, over all the folds. */
static double *
sum_folds (const PltMatrix *folds, double rank)
{
  double *errors = g_new0 (double, folds->n_columns - 1);

  for (size_t i = 0; i < folds->n_rows; i++)
    {
      const double *fold = plt_matrix_row (folds, i);

      for (size_t j = 1; fold[0] == rank && j < folds->n_columns; j++)
        errors[j - 1] += fmax (fold[j], 0);
    }
  return errors;
}

/* Sets @scores to the logarithm of each pool's error at @rank over its error at rank 1. Logarithms
 * keep a heavy column, or one wild prediction, from deciding for all. */
static void
score_pools (const PltMatrix *folds, double rank, double *scores)
{
  const size_t n = folds->n_columns - 1;
  g_autofree double *errors = sum_folds (folds, rank), *plain = sum_folds (folds, 1);
  const double common = COMMON_FLOOR * plt_sum_in_order (plain, n) / (double) n + ROUNDING_FLOOR;

  for (size_t j = 0; j < n; j++)
    {
      const double least = OWN_FLOOR * plain[j] + common;

      scores[j] = log ((errors[j] + least) / (plain[j] + least));
    }
}

/* Of the mean of @a - @b. @b may be NULL for zeros. */
static double
standard_error (const double *a, const double *b, size_t n)
{
  const double mean =
      (plt_sum_in_order (a, n) - (b != NULL ? plt_sum_in_order (b, n) : 0)) / (double) n;
  double squares = 0;

  for (size_t j = 0; j < n; j++)
    squares += pow (a[j] - (b != NULL ? b[j] : 0) - mean, 2);
  return n > 1 ? sqrt (squares / (double) (n * (n - 1))) : 0;
}

void
plt_nmf_score_folds (const PltMatrix *folds, PltMatrix *ranks, size_t n_rows)
{
  const size_t n = folds->n_columns - 1;
  g_autofree double *scores = g_new (double, n_rows *n);
  size_t best = 0;

  for (size_t i = 0; i < n_rows; i++)
    {
      double *row = ranks->values + i * ranks->n_columns, *own = scores + i * n;

      score_pools (folds, row[PLT_NMF_RANK], own);

      const double mean = plt_sum_in_order (own, n) / (double) n;
      row[PLT_NMF_CV_ERROR] = exp (mean);
      row[PLT_NMF_BEATS_RANK_1] = mean < -standard_error (own, NULL, n);
      if (row[PLT_NMF_CV_ERROR] < plt_nmf_rank_value (ranks, best, PLT_NMF_CV_ERROR))
        best = i;
    }
  for (size_t i = 0; i < n_rows; i++)
    {
      double *row = ranks->values + i * ranks->n_columns;

      row[PLT_NMF_CV_ERROR_SE] =
          row[PLT_NMF_CV_ERROR] * standard_error (scores + i * n, scores + best * n, n);
    }
}

bool
plt_nmf_predicts_as_well (const PltMatrix *ranks, size_t row, size_t best)
{
  const double own = plt_nmf_rank_value (ranks, row, PLT_NMF_CV_ERROR);
  const double least = plt_nmf_rank_value (ranks, best, PLT_NMF_CV_ERROR);

  return own - plt_nmf_rank_value (ranks, row, PLT_NMF_CV_ERROR_SE) <= least
         || (own < NOISELESS_ERROR && own < NOISELESS_MARGIN * least);
}
