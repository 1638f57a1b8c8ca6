/* A step's gain is how much farther from its chain's mean it ends than it starts. A reversible
 * chain gains as it loses, whatever its tails. Other sound chains may leap out and drift back, but
 * then their leaps come in all sizes, where restarts stand apart from the other gains. */
#include "mcmc/restarts.h"

#include "mcmc/limits.h"
#include "mcmc/transient.h"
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

static double
gain_at (const double *draws, size_t i, double centre)
{
  return fabs (draws[i] - centre) - fabs (draws[i - 1] - centre);
}

static bool
gains_outdo_losses (const PltStudy *study, const double *const *chains, const double *centres)
{
  double greatest = 0, least = 0;
  size_t n_beyond = 0;

  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    for (size_t i = kept->first + 1; i < kept->first + kept->length; i++)
      {
        const double gain = gain_at (chains[kept->chain], i, centres[kept->chain]);

        greatest = gain > greatest ? gain : greatest;
        least = gain < least ? gain : least;
      }
  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    for (size_t i = kept->first + 1; i < kept->first + kept->length; i++)
      n_beyond += gain_at (chains[kept->chain], i, centres[kept->chain]) > -least;
  return greatest > MIN_GAIN_OVER_LOSS * -least || n_beyond >= MIN_GAINS_BEYOND_LOSSES;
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
  qsort (gains, n, sizeof *gains, plt_compare_doubles);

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
plt_restarts_find (const PltStudy *study, const double *const *chains)
{
  g_autofree PltMoments *parts = g_new0 (PltMoments, study->n_chains);
  g_autofree double *centres = g_new0 (double, study->n_chains);
  PltRestarts restarts = { 0 };
  size_t n = 0;

  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    {
      parts[kept->chain] = plt_measure_draws (chains[kept->chain] + kept->first, kept->length);
      centres[kept->chain] = plt_moments_mean_from (parts[kept->chain], 0);
    }
  if (!gains_outdo_losses (study, chains, centres))
    return restarts;

  g_autofree double *values = g_new (double, study->n_kept);
  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    for (size_t i = kept->first + 1; i < kept->first + kept->length; i++)
      {
        values[n] = gain_at (chains[kept->chain], i, centres[kept->chain]);
        n += values[n] > 0;
      }

  const double greatest_usual = find_greatest_usual_gain (study, values, n);
  n = 0;
  for (const PltDrawRange *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    {
      const double *draws = chains[kept->chain], centre = centres[kept->chain];
      double away = 0; /* Has the sign of the side that the chain is coming back from. */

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
