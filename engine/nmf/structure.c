/* Parallel analysis by sign flips. Structure shows as correlations among the residuals from rank 1.
 * Flipping their signs at random destroys those, but keeps each entry's own variance, so no model
 * of the noise is needed. */
#include "nmf/structure.h"

#include "math/random.h"
#include "nmf/blocks.h"

#include <cblas.h>

/* Of a larger X, only the rows and columns with the highest means are used. */
#define MAX_SIDE 2000
#define MAX_ENTRIES 160000

#define MARGIN_ROUNDS 20
#define SCALING_ROUNDS 4

#define N_FLIPS 20
#define MIN_DEVIATIONS                                                                             \
  5 /* Flips take away the skew of the noise too, so they fall a little short. */

/* Against X: residuals this small are the rounding of float32. */
#define LEAST_RESIDUAL 1e-6

/* The rows of a matrix, or its columns. */
typedef struct
{
  size_t n, length;
  size_t stride, step; /* Between lines, and within one. */
  double *roots;       /* n: the square roots of their factor in the fit of rank 1. */
} Lines;

static int
compare_means (const void *a, const void *b, void *data)
{
  const double *means = data;
  const double first = means[*(const size_t *) a], second = means[*(const size_t *) b];

  return (first < second) - (first > second);
}

/* Returns: (transfer full): the @n_listed indices whose mean is above 0, the highest first. */
static size_t *
list_by_mean (double *means, size_t n, size_t *n_listed)
{
  size_t *indices = g_new (size_t, n);

  *n_listed = 0;
  for (size_t i = 0; i < n; i++)
    if (means[i] > 0)
      indices[(*n_listed)++] = i;
  g_qsort_with_data (indices, (int) *n_listed, sizeof *indices, compare_means, means);
  return indices;
}

/* Returns: (transfer full): a dense part of @x, @m x @n. */
static double *
copy_heaviest (const PltDevice *cpu, const PltNmfMatrix *x, size_t *m, size_t *n)
{
  g_auto (PltNmfMeans) means = { 0 };

  plt_nmf_find_means (cpu, x, (PltNmfSplit){ .n_rows = x->n_rows }, &means, NULL);

  g_autofree size_t *rows = list_by_mean (means.by_row, x->n_rows, m);
  g_autofree size_t *columns = list_by_mean (means.by_column, x->n_columns, n);
  const size_t shorter_side = MIN (MIN (*m, *n), (size_t) sqrt (MAX_ENTRIES));
  const size_t longer_side = MIN (MAX_SIDE, MAX_ENTRIES / MAX (shorter_side, 1));
  const bool is_wide = *m < *n;

  *m = MIN (*m, is_wide ? shorter_side : longer_side);
  *n = MIN (*n, is_wide ? longer_side : shorter_side);

  double *part = g_new (double, *m **n);
  for (size_t i = 0; i < *m * *n; i++)
    part[i] = plt_nmf_find_entry (x, rows[i / *n], columns[i % *n]);
  return part;
}

/* Gives each line the factor with which the fit has the same sum as its observed entries. */
static void
fit_margin (const double *x, Lines own, Lines other)
{
  for (size_t i = 0; i < own.n; i++)
    {
      double sum = 0, weight = 0;

      for (size_t j = 0; j < own.length; j++)
        if (!isnan (x[i * own.stride + j * own.step]))
          {
            sum += x[i * own.stride + j * own.step];
            weight += other.roots[j] * other.roots[j];
          }
      own.roots[i] = weight > 0 ? sqrt (sum / weight) : 0;
    }
}

/* Replaces @x by its Pearson residuals, with 0 for a missing entry. Returns: their norm over its.
 */
static double
take_residuals (double *x, Lines rows, Lines columns)
{
  double squares = 0, total = 0;

  for (size_t j = 0; j < columns.n; j++)
    columns.roots[j] = 1;
  for (int32_t round = 0; round < MARGIN_ROUNDS; round++)
    {
      fit_margin (x, rows, columns);
      fit_margin (x, columns, rows);
    }
  for (size_t i = 0; i < rows.n * columns.n; i++)
    {
      const double root = rows.roots[i / columns.n] * columns.roots[i % columns.n];

      x[i] = isnan (x[i]) || root == 0 ? 0 : x[i] / root - root;
      squares += x[i] * x[i];
      total += root * root;
    }
  return sqrt (squares / total);
}

/* Takes from each line what a fit of rank 1 would have taken from it. */
static void
project (double *z, Lines own, Lines other)
{
  const blasint length = (blasint) own.length, step = (blasint) own.step;
  const double squares = cblas_ddot (length, other.roots, 1, other.roots, 1);

  for (double *line = z; line < z + own.n * own.stride; line += own.stride)
    cblas_daxpy (length, -cblas_ddot (length, line, step, other.roots, 1) / squares, other.roots, 1,
                 line, step);
}

/* A heavy line draws the fit towards itself, so its residuals understate its noise. This undoes
 * that. */
static void
correct_for_leverage (double *z, Lines lines)
{
  const double squares = cblas_ddot ((blasint) lines.n, lines.roots, 1, lines.roots, 1);

  for (size_t i = 0; i < lines.n; i++)
    cblas_dscal ((blasint) lines.length,
                 1 / fmax (1 - lines.roots[i] * lines.roots[i] / squares, LEAST_RESIDUAL),
                 z + i * lines.stride, (blasint) lines.step);
}

static void
scale_to_unit_length (double *z, Lines lines)
{
  const blasint length = (blasint) lines.length, step = (blasint) lines.step;

  for (double *line = z; line < z + lines.n * lines.stride; line += lines.stride)
    {
      const double squares = cblas_ddot (length, line, step, line, step);

      if (squares > 0)
        cblas_dscal (length, 1 / sqrt (squares), line, step);
    }
}

/* Scales @z so that no row, column or single entry outweighs the rest.
 * Returns: the logarithm of the sum of the fourth powers of its singular values, which grows with
 * the correlations among its rows, and equally among its columns. */
static double
measure (double *z, Lines rows, Lines columns)
{
  const bool is_wide = rows.n < columns.n;
  const blasint side = (blasint) MIN (rows.n, columns.n), depth = (blasint) MAX (rows.n, columns.n);
  g_autofree double *products = g_new0 (double, (size_t) side *side);

  for (int32_t round = 0; round < SCALING_ROUNDS; round++)
    {
      scale_to_unit_length (z, rows);
      scale_to_unit_length (z, columns);
    }
  cblas_dgemm (CblasRowMajor, is_wide ? CblasNoTrans : CblasTrans,
               is_wide ? CblasTrans : CblasNoTrans, side, side, depth, 1, z, (blasint) columns.n, z,
               (blasint) columns.n, 0, products, side);
  return log (cblas_ddot (side * side, products, 1, products, 1));
}

typedef struct
{
  const double *residuals;
  Lines rows, columns;
  PltRandom signs;
  double measures[N_FLIPS];
} Flips;

static void
measure_flip (void *data, size_t flip, PltShare share)
{
  Flips *flips = data;
  const size_t n = flips->rows.n * flips->columns.n;
  g_autofree double *flipped = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    flipped[i] = plt_random_uniform (flips->signs, flip * n + i) < 0.5 ? -flips->residuals[i]
                                                                       : flips->residuals[i];
  project (flipped, flips->rows, flips->columns);
  project (flipped, flips->columns, flips->rows);
  flips->measures[flip] = measure (flipped, flips->rows, flips->columns);
}

bool
plt_nmf_has_structure (const PltDevice *cpu, const PltNmfMatrix *x, uint64_t seed)
{
  size_t m = 0, n = 0;
  g_autofree double *residuals = copy_heaviest (cpu, x, &m, &n);
  g_autofree double *roots = g_new (double, m + n);
  const Lines rows = { m, n, n, 1, roots }, columns = { n, m, 1, n, roots + m };
  Flips flips = { residuals, rows, columns, .signs = { seed, PLT_RANDOM_NMF_SIGNS } };
  double sum = 0, squares = 0;

  if (take_residuals (residuals, rows, columns) < LEAST_RESIDUAL)
    return false;

  g_autofree double *unflipped = g_memdup2 (residuals, m * n * sizeof *residuals);
  const double observed = measure (unflipped, rows, columns);

  correct_for_leverage (residuals, rows);
  correct_for_leverage (residuals, columns);
  plt_nmf_for_blocks (cpu, N_FLIPS, N_FLIPS, measure_flip, &flips);
  for (size_t flip = 0; flip < N_FLIPS; flip++)
    {
      sum += flips.measures[flip];
      squares += flips.measures[flip] * flips.measures[flip];
    }

  const double mean = sum / N_FLIPS;
  const double deviation = sqrt (fmax (squares - sum * mean, 0) / (N_FLIPS - 1));
  return observed > mean + MIN_DEVIATIONS * deviation;
}
