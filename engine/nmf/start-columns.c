/* The random start for least squares. Factors of independent noise all point near X's mean column,
 * so the first steps hand the heaviest columns more than their share of the components, and no
 * later step can take one back. Here each component begins as a column of X, drawn in proportion to
 * the square of what those before it leave unexplained (Deshpande and Vempala's adaptive sampling).
 */
#include "nmf/start-columns.h"

#include "cpu/device.h"
#include "math/random.h"

#include <cblas.h>

/* How much of the plain random start is kept, so that no entry is 0 and no two starts are alike. */
#define NOISE_SHARE 0.1

/* Of X's squares: what is left when only rounding is unexplained. */
#define LEAST_UNEXPLAINED 1e-12

#define WEIGHT_ROUNDS 10
#define COLUMNS_PER_TASK 256

static double
sum_positive (const double *values, size_t n)
{
  double sum = 0;

  for (size_t i = 0; i < n; i++)
    sum += fmax (values[i], 0);
  return sum;
}

/* Returns: the index at which the running sum of the positive @weights reaches @target. */
static size_t
find_share (const double *weights, size_t n, double target)
{
  size_t last = 0;

  for (size_t i = 0; i < n && target > 0; i++)
    if (weights[i] > 0)
      target -= weights[last = i];
  return last;
}

/* Draws up to @rank columns into @drawn. Returns: how many, which is fewer if they explain all of
 * X. */
static size_t
draw_columns (const PltNmfSketch *sketch, size_t n, size_t rank, uint64_t seed, size_t *drawn)
{
  const blasint width = (blasint) sketch->width;
  g_autofree double *unexplained = g_new (double, n), *along = g_new (double, n);
  g_autofree double *directions = g_new (double, rank * sketch->width);

  for (size_t j = 0; j < n; j++)
    unexplained[j] = pow (cblas_dnrm2 (width, sketch->columns + j * width, 1), 2);

  const double least = LEAST_UNEXPLAINED * sum_positive (unexplained, n);
  for (size_t k = 0; k < rank; k++)
    {
      const double total = sum_positive (unexplained, n);
      const double chance = plt_random_uniform ((PltRandom){ seed, PLT_RANDOM_NMF_COLUMNS }, k);
      double *direction = directions + k * width;

      if (total <= least)
        return k;
      drawn[k] = find_share (unexplained, n, chance * total);
      cblas_dcopy (width, sketch->columns + drawn[k] * width, 1, direction, 1);
      for (const double *earlier = directions; earlier < direction; earlier += width)
        cblas_daxpy (width, -cblas_ddot (width, earlier, 1, direction, 1), earlier, 1, direction,
                     1);
      cblas_dscal (width, 1 / cblas_dnrm2 (width, direction, 1), direction, 1);
      cblas_dgemv (CblasRowMajor, CblasNoTrans, (blasint) n, width, 1, sketch->columns, width,
                   direction, 1, 0, along, 1);
      for (size_t j = 0; j < n; j++)
        unexplained[j] -= along[j] * along[j];
    }
  return rank;
}

typedef struct
{
  const PltNmfBeginning *start;
  const size_t *drawn;
  size_t n_drawn;
  const double *products; /* n_columns x n_drawn: each column of X times each drawn one. */
} Weighing;

/* Adds to H each column's non-negative least-squares weights on the drawn ones. */
static void
weigh_columns (void *data, size_t task, int32_t thread)
{
  const Weighing *weighing = data;
  const size_t n = weighing->start->data.x.n_columns, n_drawn = weighing->n_drawn;
  const double size = sqrt (weighing->start->data.mean);
  g_autofree double *weights = g_new (double, n_drawn);

  for (size_t j = task * COLUMNS_PER_TASK; j < MIN ((task + 1) * COLUMNS_PER_TASK, n); j++)
    {
      memset (weights, 0, n_drawn * sizeof *weights);
      for (size_t step = 0; step < WEIGHT_ROUNDS * n_drawn; step++)
        {
          const size_t k = step % n_drawn;
          const double *own = weighing->products + weighing->drawn[k] * n_drawn;
          const double fitted = cblas_ddot ((blasint) n_drawn, own, 1, weights, 1);

          weights[k] =
              fmax (weights[k] + (weighing->products[j * n_drawn + k] - fitted) / own[k], 0);
        }
      for (size_t k = 0; k < n_drawn; k++)
        weighing->start->h[k * n + j] += size * weights[k];
    }
}

static void
add_weights (const PltNmfBeginning *start, const PltNmfSketch *sketch, const size_t *drawn,
             size_t n_drawn)
{
  const size_t n = start->data.x.n_columns;
  const blasint width = (blasint) sketch->width;
  g_autofree double *products = g_new (double, n *n_drawn);

  for (size_t k = 0; k < n_drawn; k++)
    cblas_dgemv (CblasRowMajor, CblasNoTrans, (blasint) n, width, 1, sketch->columns, width,
                 sketch->columns + drawn[k] * width, 1, 0, products + k, (blasint) n_drawn);
  plt_cpu_run (start->data.cpu, (n + COLUMNS_PER_TASK - 1) / COLUMNS_PER_TASK, PLT_CPU_EXACT,
               weigh_columns, &(Weighing){ start, drawn, n_drawn, products });
}

/* Adds the drawn columns to this shard's rows of W. */
static void
add_columns (const PltNmfBeginning *start, const size_t *drawn, size_t n_drawn)
{
  const PltNmfMatrix *x = &start->data.x;
  const double size = sqrt (start->data.mean);
  double *w = start->w + start->data.split.first_row * start->rank;

  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t k = 0; k < n_drawn; k++)
      {
        const double entry = plt_nmf_find_entry (x, i, drawn[k]);

        w[i * start->rank + k] += isnan (entry) ? 0 : entry / size;
      }
}

void
plt_nmf_start_from_columns (const PltNmfBeginning *start, const PltNmfSketch *sketch, uint64_t seed)
{
  const size_t n = start->data.x.n_columns;
  g_autofree size_t *drawn = g_new (size_t, start->rank);
  const size_t n_drawn = draw_columns (sketch, n, start->rank, seed, drawn);

  plt_nmf_start_at_random (start, NOISE_SHARE, seed);
  add_weights (start, sketch, drawn, n_drawn);
  add_columns (start, drawn, n_drawn);
}
