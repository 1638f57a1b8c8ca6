#include "mcmc/plain.h"

#include "math/random.h"

#include <stdlib.h>

#define LOCATION_TOLERANCE 1e-12
#define DIAGNOSTIC_TOLERANCE 1e-8

/* Half chains, end to end. */
typedef struct
{
  double *values;
  size_t m, h;
} Halves;

double
plt_plain_mean (const double *x, size_t n)
{
  long double sum = 0;

  for (size_t i = 0; i < n; i++)
    sum += x[i] - x[0];
  return (double) (x[0] + sum / n);
}

static double
lag_sum (const double *x, size_t n, size_t lag)
{
  const double mean = plt_plain_mean (x, n);
  double sum = 0;

  for (size_t i = 0; i + lag < n; i++)
    sum += (x[i] - mean) * (x[i + lag] - mean);
  return sum;
}

static double
variance (const double *x, size_t n)
{
  return lag_sum (x, n, 0) / (double) (n - 1);
}

double
plt_plain_autocorrelation (const double *x, size_t n, size_t lag)
{
  return lag < n ? lag_sum (x, n, lag) / lag_sum (x, n, 0) : NAN;
}

static int
compare_values (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static double *
sorted_copy (const double *x, size_t n)
{
  double *sorted = g_memdup2 (x, n * sizeof *x);

  qsort (sorted, n, sizeof *sorted, compare_values);
  return sorted;
}

static size_t
count_below (const double *sorted, size_t n, double value)
{
  size_t count = 0;

  for (size_t step = (size_t) 1 << g_bit_storage (n); step > 0; step /= 2)
    if (count + step <= n && sorted[count + step - 1] < value)
      count += step;
  return count;
}

double *
plt_plain_ranks (const double *x, size_t n)
{
  g_autofree double *sorted = sorted_copy (x, n);
  double *ranks = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    ranks[i] = (double) (count_below (sorted, n, x[i]) + 1
                         + count_below (sorted, n, nextafter (x[i], INFINITY)))
               / 2;
  return ranks;
}

static double
quantile (const double *sorted, size_t n, double p)
{
  const double t = (double) (n - 1) * p, g = t - floor (t);
  const double *s = sorted + (size_t) t;

  return g == 0 || s[0] == s[1] ? s[0] : (1 - g) * s[0] + g * s[1];
}

/* Newton's method from 0 cannot overshoot, as the normal curve flattens outwards. */
static double
inverse_normal (double p)
{
  const double tail = fmin (p, 1 - p);
  double z = 0, step = 1;

  while (fabs (step) > 1e-10)
    {
      step = (0.5 * erfc (z / M_SQRT2) - tail) * sqrt (2 * M_PI) * exp (z * z / 2);
      z += step;
    }
  return p < 0.5 ? -z : z;
}

static void
normalise (Halves halves)
{
  const size_t n = halves.m * halves.h;
  g_autofree double *ranks = plt_plain_ranks (halves.values, n);

  for (size_t i = 0; i < n; i++)
    halves.values[i] = inverse_normal ((ranks[i] - 0.375) / ((double) n + 0.25));
}

static double
mean_covariance (Halves halves, size_t lag)
{
  double sum = 0;

  for (size_t row = 0; row < halves.m; row++)
    sum += lag_sum (halves.values + row * halves.h, halves.h, lag);
  return sum / (double) (halves.m * halves.h);
}

static double
variance_of_means (Halves halves)
{
  g_autofree double *means = g_new (double, halves.m);

  for (size_t row = 0; row < halves.m; row++)
    means[row] = plt_plain_mean (halves.values + row * halves.h, halves.h);
  return variance (means, halves.m);
}

static double
rhat (Halves halves)
{
  const double h = (double) halves.h, within = mean_covariance (halves, 0) * h / (h - 1);

  return sqrt ((h - 1) / h + variance_of_means (halves) / within);
}

static double
ess_with (Halves halves, double between)
{
  const double h = (double) halves.h, n = (double) halves.m * h;
  const double c0 = mean_covariance (halves, 0), spread = c0 + between;
  double least = INFINITY, tau = -1;

  if (spread == 0)
    return NAN;
  for (size_t k = 0;; k += 2)
    {
      const double even =
          k == 0 ? 1 : 1 - (c0 * h / (h - 1) - mean_covariance (halves, k)) / spread;
      const double pair = even + 1 - (c0 * h / (h - 1) - mean_covariance (halves, k + 1)) / spread;

      if (pair <= 0 || k + 5 >= halves.h)
        return n / fmax (k == 0 ? 2 : tau + (even > 0 || pair >= 0 ? even : 0), 1 / log10 (n));
      least = fmin (least, pair);
      tau += 2 * least;
    }
}

static double
ess (Halves halves)
{
  return ess_with (halves, variance_of_means (halves));
}

static double
time_within (Halves halves)
{
  return (double) (halves.m * halves.h) / ess_with (halves, 0);
}

static double
drift (Halves halves)
{
  const double h = (double) halves.h, within = mean_covariance (halves, 0) * h / (h - 1);
  double sum = 0;

  for (size_t row = 0; row < halves.m; row++)
    sum += (row % 2 == 1 ? 2 : -2) * plt_plain_mean (halves.values + row * halves.h, halves.h);
  return fabs (sum) / (double) halves.m / sqrt (within + variance_of_means (halves));
}

static void
split (const double *x, size_t n, Halves halves)
{
  for (size_t row = 0; row < halves.m; row++)
    for (size_t i = 0; i < halves.h; i++)
      halves.values[row * halves.h + i] = x[row / 2 * n + row % 2 * (n - halves.h) + i];
}

static double
tail_ess (const double *x, size_t n, Halves halves, double threshold)
{
  split (x, n, halves);
  for (size_t i = 0; i < halves.m * halves.h; i++)
    halves.values[i] = halves.values[i] <= threshold;
  return ess (halves);
}

/* @x has chains of @n draws each. */
static void
diagnose (const double *x, size_t n_chains, size_t n, double *summary)
{
  g_autofree double *sorted = sorted_copy (x, n_chains * n);
  g_autofree double *values = g_new0 (double, n_chains *n);
  const Halves halves = { values, 2 * n_chains, n / 2 };
  const double low = tail_ess (x, n, halves, quantile (sorted, n_chains * n, 0.05));
  const double high = tail_ess (x, n, halves, quantile (sorted, n_chains * n, 0.95));

  summary[PLT_SUMMARY_ESS_TAIL] = isnan (low + high) ? NAN : fmin (low, high);
  split (x, n, halves);
  summary[PLT_SUMMARY_MCSE] = sqrt (variance (x, n_chains * n) / ess (halves));
  normalise (halves);
  summary[PLT_SUMMARY_ESS_BULK] = summary[PLT_SUMMARY_ESS_OF_RANKS] = ess (halves);
  summary[PLT_SUMMARY_DRIFT] = drift (halves);
  summary[PLT_SUMMARY_TAU_WITHIN] = time_within (halves);

  const double bulk = rhat (halves);
  split (x, n, halves);
  for (size_t i = 0; i < halves.m * halves.h; i++)
    values[i] = fabs (values[i] - quantile (sorted, n_chains * n, 0.5));
  normalise (halves);
  summary[PLT_SUMMARY_RHAT] = isnan (bulk + rhat (halves)) ? NAN : fmax (bulk, rhat (halves));
  summary[PLT_SUMMARY_DEFINED_RHAT] = fmax (bulk, rhat (halves));
  summary[PLT_SUMMARY_DRIFT] = fmax (summary[PLT_SUMMARY_DRIFT], drift (halves));
  if (rhat (halves) > 1.01)
    {
      summary[PLT_SUMMARY_TAU_WITHIN] =
          fmax (summary[PLT_SUMMARY_TAU_WITHIN], time_within (halves));
      summary[PLT_SUMMARY_ESS_OF_RANKS] = fmin (summary[PLT_SUMMARY_ESS_BULK], ess (halves));
    }
  summary[PLT_SUMMARY_OUTLIER] = summary[PLT_SUMMARY_OUTLIER_SDS] = NAN;
}

static void
describe (const double *x, size_t n, double *summary)
{
  g_autofree double *sorted = sorted_copy (x, n);
  const size_t width = (size_t) (0.9 * (double) n);
  size_t best = 0;

  for (size_t i = 0; i + width < n; i++)
    if (sorted[i + width] - sorted[i] < sorted[best + width] - sorted[best])
      best = i;
  summary[PLT_SUMMARY_MEAN] = plt_plain_mean (x, n);
  summary[PLT_SUMMARY_SD] = sqrt (variance (x, n));
  summary[PLT_SUMMARY_Q5] = quantile (sorted, n, 0.05);
  summary[PLT_SUMMARY_MEDIAN] = quantile (sorted, n, 0.5);
  summary[PLT_SUMMARY_Q95] = quantile (sorted, n, 0.95);
  summary[PLT_SUMMARY_HDI_LOW] = sorted[best];
  summary[PLT_SUMMARY_HDI_HIGH] = sorted[best + width];
  summary[PLT_SUMMARY_LOWEST] = sorted[0];
  summary[PLT_SUMMARY_HIGHEST] = sorted[n - 1];
}

void
plt_plain_summary (const double *x, const size_t *lengths, size_t n_chains, double *summary)
{
  size_t shortest = lengths[0], end = 0;

  for (size_t chain = 0; chain < n_chains; chain++)
    shortest = MIN (shortest, lengths[chain]);

  g_autofree double *common = g_new (double, n_chains *shortest);
  for (size_t chain = 0; chain < n_chains; chain++)
    {
      end += lengths[chain];
      memcpy (common + chain * shortest, x + end - shortest, shortest * sizeof *x);
    }
  describe (x, end, summary);
  diagnose (common, n_chains, shortest, summary);
}

/* Of the normal scores of @x, in halves of any length. */
static double
uneven_rhat (double *x, size_t n, const size_t *lengths, size_t n_chains)
{
  const double m = 2 * (double) n_chains, h = (double) n / m;
  double within = 0, between = 0;

  normalise ((Halves){ x, 1, n });
  for (size_t row = 0, first = 0; row < 2 * n_chains; row++)
    {
      const size_t length = (lengths[row / 2] + row % 2) / 2;

      within += lag_sum (x + first, length, 0) / ((double) n - m);
      between += (double) length
                 * pow (plt_plain_mean (x + first, length) - plt_plain_mean (x, n), 2) / h
                 / (m - 1);
      first += length;
    }
  return sqrt (1 - 1 / h + between / within);
}

double
plt_plain_rhat_of_every_draw (const double *x, const size_t *lengths, size_t n_chains)
{
  size_t n = 0;

  for (size_t chain = 0; chain < n_chains; chain++)
    n += lengths[chain];

  g_autofree double *sorted = sorted_copy (x, n);
  g_autofree double *values = g_memdup2 (x, n * sizeof *x);
  const double bulk = uneven_rhat (values, n, lengths, n_chains);
  for (size_t i = 0; i < n; i++)
    values[i] = fabs (x[i] - quantile (sorted, n, 0.5));
  return fmax (bulk, uneven_rhat (values, n, lengths, n_chains));
}

ptrdiff_t
plt_summary_mismatch (const double *got, const double *want, size_t n_columns)
{
  for (size_t i = 0; i < n_columns; i++)
    {
      const bool is_diagnostic = i == PLT_SUMMARY_SD
                                 || (i >= PLT_SUMMARY_MCSE && i <= PLT_SUMMARY_RHAT)
                                 || i > PLT_SUMMARY_HIGHEST;
      const double allowed = is_diagnostic
                                 ? DIAGNOSTIC_TOLERANCE * fabs (want[i])
                                 : LOCATION_TOLERANCE * fmax (fabs (want[i]), want[PLT_SUMMARY_SD]);

      if (isnan (want[i])   ? !isnan (got[i])
          : isinf (want[i]) ? got[i] != want[i]
                            : !(fabs (got[i] - want[i]) <= allowed))
        return (ptrdiff_t) i;
    }
  return -1;
}

void
plt_fill_autoregression (double *x, size_t n, double correlation, uint64_t seed)
{
  const PltRandom random = { seed, PLT_RANDOM_TEST };

  x[0] = plt_random_normal (random, 0);
  for (size_t i = 1; i < n; i++)
    x[i] = correlation * x[i - 1]
           + sqrt (1 - correlation * correlation) * plt_random_normal (random, i);
}
