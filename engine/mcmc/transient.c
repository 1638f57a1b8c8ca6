/* Each chain is cut into batches. A score is a batch mean's distance from the mean of its chain's
 * second half, in standard deviations of the batch means of all the second halves. A transient
 * starts with a score that the second halves make implausible, and ends where the sign changes. */
#include "mcmc/transient.h"

#include "mcmc/limits.h"
#include "shared/mcmc/order.h"
#include "shared/mcmc/outlying-chain.h"

#define BATCHES_PER_CHAIN 200 /* In a chain of the mean length. */
#define MIN_BATCHES 8         /* In a chain that is looked at. */
#define MIN_CHAINS_TO_SHARE 3
#define BEYOND_THE_REST 1.5

/* The tail is fitted to one in so many of the second halves' scores, and to at least so many. */
#define TAIL_ONE_IN 20
#define MIN_TAIL ((size_t) 10)

/* Normal scores exceed the bound for a light tail this often. */
#define LIGHT_TAIL_CHANCE 0.1

#define BURN_IN_MARGIN 1.25
#define BURN_IN_STEPS 20 /* Of 5 % each. */
#define MAX_BURN_IN 0.5

typedef struct
{
  const PltStudy *study;
  size_t batch_length;
  double *deviations; /* Of the batch means, chain after chain. */
  size_t *starts;     /* Of each chain among those, and then their end. */
  double *late;       /* The second halves' deviations, without their signs. */
  size_t n_late;
  double late_sd, late_greatest;
} Batches;

static void
clear_batches (Batches *batches)
{
  g_free (batches->deviations);
  g_free (batches->starts);
  g_free (batches->late);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Batches, clear_batches)

static size_t
length_of (const PltStudy *study, size_t chain)
{
  return plt_draws_chain (study->draws, chain)->n_draws;
}

static double
mean_from (const double *values, size_t n, double origin)
{
  double sum = 0;

#pragma omp simd simdlen(8) reduction(+ : sum)
  for (size_t i = 0; i < n; i++)
    sum += values[i] - origin;
  return sum / (double) n;
}

/* Returns: the degrees of freedom that its second half adds. */
static size_t
add_chain (Batches *batches, size_t chain, const double *draws)
{
  const size_t n_draws = length_of (batches->study, chain), n = n_draws / batches->batch_length;
  double *means = batches->deviations + batches->starts[chain];

  batches->starts[chain + 1] = batches->starts[chain] + (n >= MIN_BATCHES ? n : 0);
  if (n < MIN_BATCHES)
    return 0;
  for (size_t i = 0; i < n; i++)
    means[i] =
        mean_from (draws + i * batches->batch_length, batches->batch_length, draws[n_draws - 1]);

  const double centre = mean_from (means + n / 2, n - n / 2, 0);
  for (size_t i = 0; i < n; i++)
    means[i] -= centre;
  for (size_t i = n / 2; i < n; i++)
    batches->late[batches->n_late++] = fabs (means[i]);
  return n - n / 2 - 1;
}

/* All chains have batches of one length, so that their means scatter alike. */
static Batches
take_batches (const PltStudy *study, const double *const *chains)
{
  const size_t n_most = study->n_chains * BATCHES_PER_CHAIN;
  Batches batches = { .study = study,
                      .deviations = g_new (double, n_most),
                      .starts = g_new0 (size_t, study->n_chains + 1),
                      .late = g_new (double, n_most) };
  size_t n_draws = 0, n_degrees = 0;
  double squares = 0;

  for (size_t chain = 0; chain < study->n_chains; chain++)
    n_draws += length_of (study, chain);
  batches.batch_length = (n_draws + n_most - 1) / n_most;
  for (size_t chain = 0; chain < study->n_chains; chain++)
    n_degrees += add_chain (&batches, chain, chains[chain]);
  for (size_t i = 0; i < batches.n_late; i++)
    {
      squares += batches.late[i] * batches.late[i];
      batches.late_greatest = fmax (batches.late_greatest, batches.late[i]);
    }
  batches.late_sd = sqrt (squares / (double) n_degrees);
  return batches;
}

/* Returns: how many of the @n batches the transient has, if the first is beyond @bound; or 0. */
static size_t
count_transient_batches (const double *deviations, size_t n, double bound)
{
  size_t end = 1;

  if (n == 0 || !(fabs (deviations[0]) > bound))
    return 0;
  while (end < n / 2 && (deviations[end] > 0) == (deviations[0] > 0))
    end++;
  return end;
}

/* A sound chain with a heavy tail may start on an excursion. So unless the second halves look
 * normal, the starts must be implausible under a Pareto tail fitted to them (Hill's estimate, with
 * its uncertainty integrated out). */
static bool
could_be_excursions (Batches *batches, const size_t *ends)
{
  const PltStudy *study = batches->study;
  const size_t n = batches->n_late, k = MAX (n / TAIL_ONE_IN, MIN_TAIL);
  const double light_bound = -plt_normal_quantile (LIGHT_TAIL_CHANCE / 2 / (double) n);
  double log_excess = 0, chance = 1;

  if (batches->late_greatest < light_bound * batches->late_sd)
    return false;
  qsort (batches->late, n, sizeof (double), plt_compare_doubles);

  const double threshold = batches->late[n - k - 1];
  for (size_t i = n - k; i < n; i++)
    log_excess += log (batches->late[i] / threshold);
  for (size_t chain = 0; chain < study->n_chains; chain++)
    if (ends[chain] > 0)
      {
        const double excess = log (fabs (batches->deviations[batches->starts[chain]]) / threshold);

        chance *= fmin ((double) (study->n_chains * k) / (double) n
                            * pow (1 + excess / log_excess, -(double) k),
                        1);
      }
  return !(chance < PLT_FALSE_ALARM_RATE / (double) study->n_judged);
}

/* Fills @ends with the draws in each chain's own transient. */
static void
find_own_transients (Batches *batches, size_t *ends)
{
  const PltStudy *study = batches->study;
  const double chance = PLT_FALSE_ALARM_RATE / (double) (study->n_judged * study->n_chains);
  const double bound = fmax (-plt_normal_quantile (chance) * batches->late_sd,
                             BEYOND_THE_REST * batches->late_greatest);
  bool has_any = false;

  for (size_t chain = 0; chain < study->n_chains; chain++)
    {
      const size_t n = batches->starts[chain + 1] - batches->starts[chain];

      ends[chain] = count_transient_batches (batches->deviations + batches->starts[chain], n, bound)
                    * batches->batch_length;
      has_any |= ends[chain] > 0;
    }
  if (has_any && could_be_excursions (batches, ends))
    memset (ends, 0, study->n_chains * sizeof *ends);
}

PltMoments
plt_measure_draws (const double *values, size_t n)
{
  PltMoments moments = { (double) n, values[0], mean_from (values, n, values[0]), 0 };

  for (size_t i = 0; i < n; i++)
    moments.squares += plt_squared_deviation (values[i], moments);
  return moments;
}

/* Chains that start from one point share a transient, which may be too small to see in any one of
 * them and yet bias their mean by many times its error. Returns: its draws, or 0. */
static size_t
find_shared_transient (const Batches *batches)
{
  const size_t n_chains = batches->study->n_chains;
  g_autofree double *across = g_new (double, n_chains);
  double means[BATCHES_PER_CHAIN], sd = batches->late_sd, late_greatest = 0;
  size_t n = BATCHES_PER_CHAIN;

  for (size_t chain = 0; chain < n_chains; chain++)
    n = MIN (n, batches->starts[chain + 1] - batches->starts[chain]);
  for (size_t i = 0; i < n; i++)
    {
      for (size_t chain = 0; chain < n_chains; chain++)
        across[chain] = batches->deviations[batches->starts[chain] + i];
      means[i] = mean_from (across, n_chains, 0);
      if (i == 0) /* So that one chain on an excursion is not enough. */
        sd = fmax (sd, plt_moments_sd (plt_measure_draws (across, n_chains)));
      if (i >= n / 2)
        late_greatest = fmax (late_greatest, fabs (means[i]));
    }

  const double z =
      -plt_normal_quantile (PLT_FALSE_ALARM_RATE / 2 / (double) batches->study->n_judged);
  const double bound = fmax (z * sd / sqrt ((double) n_chains), BEYOND_THE_REST * late_greatest);
  return count_transient_batches (means, n, bound) * batches->batch_length;
}

/* Of the kept draws from each chain's @firsts on, or of all. */
static PltMoments
pool_from (const PltStudy *study, const double *const *chains, const size_t *firsts)
{
  g_autofree PltMoments *parts = g_new (PltMoments, study->n_chains);

  for (size_t chain = 0; chain < study->n_chains; chain++)
    {
      const size_t first = MAX (study->kept[chain].first, firsts != NULL ? firsts[chain] : 0);

      parts[chain] = plt_measure_draws (chains[chain] + first, length_of (study, chain) - first);
    }
  return plt_moments_pool (parts, study->n_chains);
}

double
plt_measure_bias (PltMoments kept, PltMoments clean)
{
  return fmax (fabs (plt_moments_difference (kept, clean)),
               fabs (plt_moments_sd (kept) - plt_moments_sd (clean)))
         / plt_moments_sd (clean);
}

PltTransient
plt_transient_find (const PltStudy *study, const double *const *chains)
{
  g_auto (Batches) batches = take_batches (study, chains);
  g_autofree size_t *ends = g_new0 (size_t, study->n_chains);
  double end = 0;

  if (batches.n_late < 2 * MIN_TAIL || !(batches.late_sd > 0) || isinf (batches.late_sd))
    return (PltTransient){ 0, 0 };
  find_own_transients (&batches, ends);

  const size_t shared =
      study->n_chains >= MIN_CHAINS_TO_SHARE ? find_shared_transient (&batches) : 0;
  for (size_t chain = 0; chain < study->n_chains; chain++)
    {
      ends[chain] = MAX (ends[chain], shared);
      end = fmax (end, (double) ends[chain] / (double) length_of (study, chain));
    }
  if (end == 0)
    return (PltTransient){ 0, 0 };
  return (PltTransient){ end, plt_measure_bias (pool_from (study, chains, NULL),
                                                pool_from (study, chains, ends)) };
}

double
plt_transient_burn_in (double end)
{
  return fmin (ceil (end * (BURN_IN_MARGIN * BURN_IN_STEPS)) / BURN_IN_STEPS, MAX_BURN_IN);
}
