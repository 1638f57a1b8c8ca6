#include "mcmc/limits.h"

#include "shared/mcmc/order.h"

#define ESS_PER_CHAIN 100
#define MAX_WANTED_ESS 400

/* Half chains shorter than this many autocorrelation times give too low an estimate of it. */
#define MIN_TAUS_IN_HALF 40

/* Less, in standard deviations, is never a warning. It makes an R-hat of about 1.01. */
#define MIN_DRIFT 0.25

/* For each direction of each of two series, the ranks and the folded ranks. */
#define DRIFT_CHANCE (PLT_FALSE_ALARM_RATE / 10)

/* Walkers are not independent chains, so their R-hat and ESS only show gross trouble. */
static bool
are_independent_chains (const PltStudy *study)
{
  return !study->draws->all->is_ensemble && !plt_study_is_nested (study);
}

double
plt_wanted_ess (const PltStudy *study)
{
  if (!are_independent_chains (study))
    return PLT_MIN_ESS;
  return CLAMP (ESS_PER_CHAIN * (double) study->n_chains, PLT_MIN_ESS, MAX_WANTED_ESS);
}

double
plt_required_ess (const PltStudy *study)
{
  if (!are_independent_chains (study))
    return PLT_MIN_ESS;
  return round (plt_wanted_ess (study) / (1 + 0.1 * log10 ((double) study->n_judged)));
}

/* The point that chi-squared over its @degrees of freedom exceeds with probability @p, by Wilson
 * and Hilferty's cube. */
static double
upper_mean_square (double degrees, double p)
{
  const double variance = 2 / (9 * degrees);

  return pow (1 - variance - plt_normal_quantile (p) * sqrt (variance), 3);
}

/* The variance of the mean of a half chain, were the chains sound, over that of a draw. */
static double
variance_of_half (const PltStudy *study, const double *summary, size_t n_draws)
{
  const double h = (double) n_draws / (2 * (double) study->n_chains);
  const double tau_within = summary[PLT_SUMMARY_TAU_WITHIN];
  const double tau_from_ess =
      (double) n_draws / fmax (summary[PLT_SUMMARY_ESS_OF_RANKS], plt_wanted_ess (study));
  const double tau = fmax (h >= MIN_TAUS_IN_HALF * tau_within ? tau_within : tau_from_ess, 1);

  return tau / h * (1 + 2 * tau / h);
}

/* The variance of the m halves' means is a mean square with m - 1 degrees of freedom. */
double
plt_rhat_limit (const PltStudy *study, const double *summary, size_t n_draws)
{
  if (!are_independent_chains (study))
    return PLT_SEVERE_RHAT;

  const double m = 2 * (double) study->n_chains, h = (double) n_draws / m;
  const double q = upper_mean_square (m - 1, PLT_FALSE_ALARM_RATE / (double) study->n_judged);
  const double limit = sqrt ((h - 1) / h + q * variance_of_half (study, summary, n_draws));

  return fmin (fmax (limit, PLT_SOUND_RHAT), PLT_SEVERE_RHAT);
}

double
plt_drift_limit (const PltStudy *study, const double *summary, size_t n_draws)
{
  if (!are_independent_chains (study))
    return INFINITY;

  const double z = -plt_normal_quantile (DRIFT_CHANCE / (double) study->n_judged);
  return fmax (z * sqrt (2 * variance_of_half (study, summary, n_draws) / (double) study->n_chains),
               MIN_DRIFT);
}
