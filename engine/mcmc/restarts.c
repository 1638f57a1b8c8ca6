/* A step's gain is how much farther from its chain's mean it ends than it starts. A reversible
 * chain gains as it loses, whatever its tails. Other sound chains may leap out and drift back, but
 * then their leaps come in all sizes, where restarts stand apart from the other gains. */
#include "mcmc/restarts.h"

#include "mcmc/limits.h"
#include "mcmc/transient.h"
#include "shared/mcmc/order.h"
#include "shared/mcmc/outlying-chain.h"

/* Gains outdo losses if one is so many times the greatest loss, or if so many exceed it. */
#define MIN_GAIN_OVER_LOSS 1.5
#define MIN_GAINS_BEYOND_LOSSES 8

/* At most one gain in so many is a restart, and as many, within bounds, give the tail's weight. */
#define TAIL_ONE_IN 20
#define MIN_TAIL ((size_t) 20)
#define MAX_TAIL ((size_t) 200)

/* Of the mean logarithmic excess. A normal tail has about the least; ties would give 0. */
#define LEAST_TAIL_WEIGHT 0.1
#define MIN_WEIGHT_RATIO 4

#define STEPS_AT_ONCE ((size_t) 256)
#define MAGNITUDE_BITS 14 /* Of a double: its exponent, and three more. */

static double
gain_at (const double *draws, size_t i, double centre)
{
  return fabs (draws[i] - centre) - fabs (draws[i - 1] - centre);
}

static double
centre_of (const PltStudy *study, size_t variable, size_t chain)
{
  return plt_matrix_row (study->by_chain, variable * study->n_chains + chain)[PLT_BY_CHAIN_MEAN];
}

/* Of the steps to the draws from @first up to @end. Returns: an interval that also holds 0. */
static PltInterval
find_range_of_gains (const double *draws, size_t first, size_t end, double centre)
{
  double least = 0, greatest = 0;

#pragma omp simd simdlen(8) reduction(min : least) reduction(max : greatest)
  for (size_t i = first; i < end; i++)
    {
      const double gain = gain_at (draws, i, centre);

      least = gain < least ? gain : least;
      greatest = gain > greatest ? gain : greatest;
    }
  return (PltInterval){ least, greatest };
}

/* @greatest has the MIN_GAINS_BEYOND_LOSSES greatest gains so far, in rising order. */
static void
offer_gain (double *greatest, double gain)
{
  for (size_t i = 0; i < MIN_GAINS_BEYOND_LOSSES && gain > greatest[i]; i++)
    {
      if (i > 0)
        greatest[i - 1] = greatest[i];
      greatest[i] = gain;
    }
}

static bool
gains_outdo_losses (const PltStudy *study, size_t variable, const double *const *chains)
{
  double greatest[MIN_GAINS_BEYOND_LOSSES] = { 0 }, loss = 0;

  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    {
      const double *draws = chains[kept->chain] + kept->first;
      const double centre = centre_of (study, variable, kept->chain);

      for (size_t first = 1; first < kept->length; first += STEPS_AT_ONCE)
        {
          const size_t end = MIN (first + STEPS_AT_ONCE, kept->length);
          const PltInterval range = find_range_of_gains (draws, first, end, centre);

          loss = MAX (loss, -range.low);
          for (size_t i = first; i < end && range.high > greatest[0]; i++)
            offer_gain (greatest, gain_at (draws, i, centre));
        }
    }
  return greatest[MIN_GAINS_BEYOND_LOSSES - 1] > MIN_GAIN_OVER_LOSS * loss || greatest[0] > loss;
}

static size_t
magnitude_of (double gain)
{
  return (plt_order_key (gain) ^ PLT_SIGN_BIT) >> (63 - MAGNITUDE_BITS);
}

/* Sorts at least the @n_wanted greatest of the positive @gains into their first places, and drops
 * the rest. Returns: how many it sorted. */
static size_t
sort_greatest (double *gains, size_t n, size_t n_wanted)
{
  size_t least = (size_t) 1 << MAGNITUDE_BITS, n_kept = 0;
  g_autofree size_t *counts = g_new0 (size_t, least);

  for (size_t i = 0; i < n; i++)
    counts[magnitude_of (gains[i])]++;
  for (size_t n_above = 0; n_above < n_wanted;)
    n_above += counts[--least];
  for (size_t i = 0; i < n; i++)
    if (magnitude_of (gains[i]) >= least)
      gains[n_kept++] = gains[i];
  qsort (gains, n_kept, sizeof *gains, plt_compare_doubles);
  return n_kept;
}

/* Under a Pareto tail, the spacings of the logarithms, times their ranks, are alike and
 * exponential (Rényi). Chernoff's bound gives the chance that the first few are so much wider than
 * the next. Returns: the gain that the most implausible few exceed, or infinity. */
static double
find_greatest_usual_gain (const PltStudy *study, double *gains, size_t n)
{
  const size_t n_most = n / TAIL_ONE_IN, k = CLAMP (n_most, MIN_TAIL, MAX_TAIL);
  double greatest = INFINITY;

  if (n_most + k >= n)
    return greatest;
  n = sort_greatest (gains, n, n_most + k + 1);

  g_autofree double *sums = g_new0 (double, n_most + k + 1);
  double least_log_chance = log (PLT_FALSE_ALARM_RATE / (double) study->n_judged);
  for (size_t rank = 1; rank <= n_most + k; rank++)
    sums[rank] = sums[rank - 1] + (double) rank * log (gains[n - rank] / gains[n - rank - 1]);
  for (size_t m = 1; m <= n_most; m++)
    {
      const double tail_weight = fmax ((sums[m + k] - sums[m]) / (double) k, LEAST_TAIL_WEIGHT);
      const double ratio = sums[m] / (double) m / tail_weight;
      const double pooled = ((double) m * ratio + (double) k) / (double) (m + k);
      const double log_chance = (double) m * log (ratio) - (double) (m + k) * log (pooled);

      if (ratio > MIN_WEIGHT_RATIO && log_chance < least_log_chance)
        {
          least_log_chance = log_chance;
          greatest = gains[n - m - 1];
        }
    }
  return greatest;
}

PltRestarts
plt_restarts_find (const PltStudy *study, size_t variable, const double *const *chains)
{
  PltRestarts restarts = { 0 };
  size_t n = 0;

  if (!gains_outdo_losses (study, variable, chains))
    return restarts;

  g_autofree double *values = g_new0 (double, study->n_kept);
  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    for (size_t i = kept->first + 1; i < kept->first + kept->length; i++)
      {
        values[n] = gain_at (chains[kept->chain], i, centre_of (study, variable, kept->chain));
        n += values[n] > 0;
      }

  const double greatest_usual = find_greatest_usual_gain (study, values, n);
  if (isinf (greatest_usual))
    return restarts;

  g_autofree PltMoments *parts = g_new (PltMoments, study->n_chains);
  n = 0;
  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    {
      const double *draws = chains[kept->chain], centre = centre_of (study, variable, kept->chain);
      double away = 0; /* Has the sign of the side that the chain is coming back from. */

      parts[kept->chain] = plt_measure_draws (draws + kept->first, kept->length);
      for (size_t i = kept->first; i < kept->first + kept->length; i++)
        {
          if (i > kept->first && gain_at (draws, i, centre) > greatest_usual)
            {
              away = copysign (1, draws[i] - centre);
              restarts.n_jumps++;
            }
          if (away * (draws[i] - centre) <= 0)
            {
              away = 0;
              values[n++] = draws[i];
            }
        }
    }
  if (restarts.n_jumps > 0)
    restarts.effect =
        plt_measure_bias (plt_moments_pool (parts, study->n_chains), plt_measure_draws (values, n));
  return restarts;
}
