#include "mcmc/pareto.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>

#define MIN_TAIL 5
#define MIN_GRID 30
#define PRIOR_OF_SCALE 3

/* The shape is drawn towards 0.5, as by this many more ratios. */
#define PRIOR_OF_SHAPE 10

typedef struct
{
  double value;
  size_t draw;
} Ratio;

typedef struct
{
  double shape, scale;
} Pareto;

/* Restores a heap whose least is first, after @place has risen. */
static void
sift_down (Ratio *heap, size_t n, size_t place)
{
  const Ratio moved = heap[place];

  for (size_t child = 2 * place + 1; child < n; place = child, child = 2 * place + 1)
    {
      child += child + 1 < n && heap[child + 1].value < heap[child].value;
      if (heap[child].value >= moved.value)
        break;
      heap[place] = heap[child];
    }
  heap[place] = moved;
}

/* Returns: (transfer full): the @n_wanted greatest of @values, in falling order. */
static Ratio *
find_greatest (const double *values, size_t n, size_t n_wanted)
{
  Ratio *heap = g_new0 (Ratio, n_wanted);

  for (size_t i = 0; i < n_wanted; i++)
    heap[i] = (Ratio){ values[i], i };
  for (size_t i = n_wanted; i-- > 0;)
    sift_down (heap, n_wanted, i);
  for (size_t i = n_wanted; i < n; i++)
    if (values[i] > heap[0].value)
      {
        heap[0] = (Ratio){ values[i], i };
        sift_down (heap, n_wanted, 0);
      }
  for (size_t end = n_wanted; end-- > 1;)
    {
      const Ratio least = heap[0];

      heap[0] = heap[end];
      heap[end] = least;
      sift_down (heap, end, 0);
    }
  return heap;
}

static double
mean_log (const double *excesses, size_t n, double b)
{
  double sum = 0;

  for (size_t i = 0; i < n; i++)
    sum += log1p (-b * excesses[i]);
  return sum / (double) n;
}

/* Zhang and Stephens's (2009) estimate from rising @excesses: the mean of b = -shape / scale over a
 * grid, weighted by its profile likelihood. */
static Pareto
fit (const double *excesses, size_t n)
{
  const size_t n_grid = MIN_GRID + (size_t) sqrt ((double) n);
  const double quartile = excesses[(n + 2) / 4 - 1], count = (double) n;
  g_autofree double *grid = g_new (double, n_grid), *likelihoods = g_new (double, n_grid);
  double best = -INFINITY, sum = 0, total = 0;

  for (size_t i = 0; i < n_grid; i++)
    {
      grid[i] = 1 / excesses[n - 1]
                + (1 - sqrt ((double) n_grid / ((double) i + 0.5))) / (PRIOR_OF_SCALE * quartile);

      const double shape = mean_log (excesses, n, grid[i]);
      likelihoods[i] = count * (log (-grid[i] / shape) - shape - 1);
      best = fmax (best, likelihoods[i]);
    }
  for (size_t i = 0; i < n_grid; i++)
    {
      sum += grid[i] * exp (likelihoods[i] - best);
      total += exp (likelihoods[i] - best);
    }

  const double b = sum / total, shape = mean_log (excesses, n, b);
  return (Pareto){ (count * shape + PRIOR_OF_SHAPE * 0.5) / (count + PRIOR_OF_SHAPE), -shape / b };
}

static double
quantile (Pareto pareto, double share)
{
  const double depth = -log1p (-share);

  return pareto.scale
         * (fabs (pareto.shape) < DBL_EPSILON ? depth
                                              : expm1 (pareto.shape * depth) / pareto.shape);
}

double
plt_pareto_smooth (double *log_ratios, size_t n, double efficiency)
{
  const size_t n_most = (size_t) ceil (fmin ((double) n / 5, 3 * sqrt ((double) n / efficiency)));
  const size_t n_found = MIN (n_most + 1, n);
  g_autofree Ratio *greatest = find_greatest (log_ratios, n, n_found);
  const double top = greatest[0].value;
  const double cutoff = fmax (greatest[n_found - 1].value - top, log (DBL_MIN));
  size_t n_tail = 0;

  for (size_t i = 0; i < n; i++)
    log_ratios[i] -= top;
  while (n_tail < n_found && greatest[n_tail].value - top > cutoff)
    n_tail++;
  if (n_tail < MIN_TAIL)
    return INFINITY;

  g_autofree double *excesses = g_new0 (double, n_tail);
  for (size_t i = 0; i < n_tail; i++)
    excesses[i] = exp (greatest[n_tail - 1 - i].value - top) - exp (cutoff);

  const Pareto pareto = fit (excesses, n_tail);
  for (size_t i = 0; isfinite (pareto.shape) && i < n_tail; i++)
    log_ratios[greatest[n_tail - 1 - i].draw] =
        fmin (log (quantile (pareto, ((double) i + 0.5) / (double) n_tail) + exp (cutoff)), 0);
  return pareto.shape;
}
