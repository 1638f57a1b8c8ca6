#include "mcmc/series.h"

#define WINDOW_IN_TAUS 5
#define MAX_ORDER 200 /* 10 log10 of any size_t. */

bool
plt_integrated_time (const double *r, size_t n_lags, double *tau)
{
  *tau = -1;
  for (size_t lag = 0; lag < n_lags; lag++)
    {
      *tau += 2 * r[lag];
      if (isnan (*tau) || (double) lag >= WINDOW_IN_TAUS * *tau)
        return true;
    }
  return false;
}

size_t
plt_autoregression_lags (size_t n_draws)
{
  return MIN (n_draws - 1, (size_t) (10 * log10 ((double) n_draws))) + 1;
}

/* One step of Levinson and Durbin's recursion: @a gains coefficient @order.
 * Returns: the share of the variance that is left unexplained. */
static double
raise_order (double *a, size_t order, const double *r, double unexplained)
{
  double partial = r[order];

  for (size_t k = 1; k < order; k++)
    partial -= a[k] * r[order - k];
  partial /= unexplained;
  for (size_t low = 1, high = order - 1; low <= high; low++, high--)
    {
      const double a_low = a[low], a_high = a[high];

      a[low] = a_low - partial * a_high;
      a[high] = a_high - partial * a_low;
    }
  a[order] = partial;
  return unexplained * (1 - partial * partial);
}

double
plt_density_at_zero (PltMoments moments, const double *r)
{
  const double n = moments.count;
  const size_t n_lags = plt_autoregression_lags ((size_t) n);
  double a[MAX_ORDER + 1] = { 0 }, unexplained = 1, gain = 1;
  double least_akaike = 0, density = 1 / (n - 1);

  if (moments.squares == 0)
    return 0;
  for (size_t order = 1; order < n_lags; order++)
    {
      unexplained = raise_order (a, order, r, unexplained);
      gain *= 1 - a[order]; /* One less the sum of the coefficients. */

      const double akaike = n * log (unexplained) + 2 * (double) order;
      if (akaike < least_akaike)
        {
          least_akaike = akaike;
          density = unexplained / (n - (double) order - 1) / (gain * gain);
        }
    }
  return density * moments.squares;
}

PltBatchStatistics
plt_batch_statistics (const PltMoments batches[PLT_N_BATCHES], size_t n_draws)
{
  const double b = PLT_N_BATCHES, length = batches[0].count;
  const double squares = plt_moments_between (batches, PLT_N_BATCHES).squares / length;
  double steps = 0;

  for (size_t i = 1; i < PLT_N_BATCHES; i++)
    steps += pow (plt_moments_difference (batches[i], batches[i - 1]), 2);
  return (PltBatchStatistics){
    .mcse = sqrt (length * squares / (b - 1) / (double) n_draws),
    .c = sqrt ((b * b - 1) / (b - 2)) * (1 - steps / (2 * squares)),
  };
}
