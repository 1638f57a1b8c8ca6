#include "mcmc/single-chains.h"

#include "base/format.h"
#include "mcmc/pass.h"
#include "mcmc/series.h"

#include <glib/gi18n.h>

/* An autocorrelation time is tried with this many lags, then with so many times more, and so on. */
#define FIRST_LAGS ((size_t) 64)
#define MORE_LAGS 32

#define GEWEKE_LIMIT 2
#define GEWEKE_CHANCE 0.1 /* In theory 0.05, but S0 is rough in short chains. */

/* A first tenth with fewer draws or autocorrelation times has so rough an S0 that z is often
 * beyond the limit by chance. */
#define GEWEKE_MIN_DRAWS 50
#define GEWEKE_MIN_TAUS 15

enum
{
  WHOLE,
  EARLY,
  LATE,
  N_PARTS
};

typedef struct
{
  PltMatrix *by_chain;
  GArray *unsettled; /* Variables with an autocorrelation time that needs more lags. */
} Results;

static double *
row_of (const Results *results, const PltStudy *study, size_t variable, size_t chain)
{
  return results->by_chain->values + (variable * study->n_chains + chain) * PLT_N_BY_CHAIN_COLUMNS;
}

/* Returns: (transfer full): every chain whole, then their first tenths, then their last halves. */
static PltDrawRange *
geweke_windows (const PltStudy *study)
{
  const size_t n_chains = study->n_chains;
  PltDrawRange *windows = g_new (PltDrawRange, N_PARTS * n_chains);

  for (size_t chain = 0; chain < n_chains; chain++)
    {
      const PltDrawRange kept = study->kept[chain];
      const double n = (double) kept.length;
      const size_t late = (size_t) (n - 0.5 * (n - 1)) - 1;

      windows[WHOLE * n_chains + chain] = kept;
      windows[EARLY * n_chains + chain] =
          (PltDrawRange){ chain, kept.first, (size_t) ceil (1 + 0.1 * (n - 1)) };
      windows[LATE * n_chains + chain] =
          (PltDrawRange){ chain, kept.first + late, kept.length - late };
    }
  return windows;
}

/* Chains that never move have no autocorrelation, and are left out of the mean. */
static double *
mean_autocorrelation (const double *r, size_t n_chains, size_t stride, size_t n_lags)
{
  double *mean = g_new0 (double, n_lags);
  double n_moving = 0;

  for (size_t chain = 0; chain < n_chains; chain++, r += stride)
    if (!isnan (r[0]))
      {
        n_moving++;
        for (size_t lag = 0; lag < n_lags; lag++)
          mean[lag] += r[lag];
      }
  for (size_t lag = 0; lag < n_lags; lag++)
    mean[lag] /= n_moving;
  return mean;
}

/* @r starts with the rows of the variable's whole chains. */
static void
find_times (const PltVariableBlock *block, size_t variable, const double *r, Results *results)
{
  const PltStudy *study = block->study;
  const size_t n_lags = block->pass->n_lags, n_common = MIN (n_lags, study->shortest);
  g_autofree double *mean = mean_autocorrelation (r, study->n_chains, n_lags, n_common);
  bool is_settled =
      plt_integrated_time (mean, n_common, &plt_study_finding (study, variable)[PLT_FINDING_TAU])
      || n_common == study->shortest;

  for (size_t chain = 0; chain < study->n_chains; chain++)
    is_settled &= plt_integrated_time (r + chain * n_lags, MIN (n_lags, study->kept[chain].length),
                                       &row_of (results, study, variable, chain)[PLT_BY_CHAIN_TAU]);
  if (!is_settled)
    g_array_append_val (results->unsettled, variable);
}

/* The variable's rows for the chain's parts are @n_chains apart. */
static void
describe_chain (const PltMoments *parts, const double *r, size_t n_chains, size_t n_lags,
                double *row)
{
  const PltMoments whole = parts[WHOLE * n_chains], early = parts[EARLY * n_chains],
                   late = parts[LATE * n_chains];
  double density[N_PARTS];

  for (size_t part = 0; part < N_PARTS; part++)
    density[part] = whole.count >= PLT_N_BATCHES
                        ? plt_density_at_zero (parts[part * n_chains], r + part * n_chains * n_lags)
                        : NAN;
  row[PLT_BY_CHAIN_MEAN] = plt_moments_mean_from (whole, 0);
  row[PLT_BY_CHAIN_SD] = plt_moments_sd (whole);
  row[PLT_BY_CHAIN_ESS_SPECTRAL] = whole.count * pow (row[PLT_BY_CHAIN_SD], 2) / density[WHOLE];
  row[PLT_BY_CHAIN_GEWEKE_Z] = plt_moments_difference (early, late)
                               / sqrt (density[EARLY] / early.count + density[LATE] / late.count);
}

static bool
visit_parts (const PltVariableBlock *block, void *results, GError **error)
{
  const PltStudy *study = block->study;
  const size_t n_windows = block->pass->n_windows, n_lags = block->pass->n_lags;
  g_autofree PltMoments *moments = plt_block_measure (block, error);
  g_autofree double *r = moments != NULL ? plt_block_autocorrelate (block, error) : NULL;

  for (size_t i = 0; r != NULL && i < block->n_variables; i++)
    {
      for (size_t chain = 0; chain < study->n_chains; chain++)
        describe_chain (moments + i * n_windows + chain, r + (i * n_windows + chain) * n_lags,
                        study->n_chains, n_lags,
                        row_of (results, study, block->variables[i], chain));
      find_times (block, block->variables[i], r + i * n_windows * n_lags, results);
    }
  return r != NULL;
}

static bool
visit_more_lags (const PltVariableBlock *block, void *results, GError **error)
{
  g_autofree double *r = plt_block_autocorrelate (block, error);

  for (size_t i = 0; r != NULL && i < block->n_variables; i++)
    find_times (block, block->variables[i], r + i * block->pass->n_windows * block->pass->n_lags,
                results);
  return r != NULL;
}

static bool
correlate_chains (PltStudy *study, Results *results, GError **error)
{
  g_autofree PltDrawRange *windows = geweke_windows (study);
  PltPass pass = {
    .variables = study->every_variable,
    .windows = windows,
    .n_windows = N_PARTS * study->n_chains,
    .n_lags = MAX (FIRST_LAGS, plt_autoregression_lags (study->longest)),
    .ignores_weights = true,
    .visit = visit_parts,
    .data = results,
  };
  bool ok = plt_study_pass (study, &pass, error);

  pass.n_windows = study->n_chains;
  pass.visit = visit_more_lags;
  while (ok && results->unsettled->len > 0 && pass.n_lags < study->longest)
    {
      g_autoptr (GArray) unsettled = g_array_copy (results->unsettled);

      g_array_set_size (results->unsettled, 0);
      pass.variables = unsettled;
      pass.n_lags = MIN (pass.n_lags * MORE_LAGS, study->longest);
      ok = plt_study_pass (study, &pass, error);
    }
  return ok;
}

static bool
visit_batches (const PltVariableBlock *block, void *results, GError **error)
{
  const PltStudy *study = block->study;
  g_autofree PltMoments *moments = plt_block_measure (block, error);

  for (size_t i = 0; moments != NULL && i < block->n_variables * study->n_chains; i++)
    {
      const size_t chain = i % study->n_chains, n_draws = study->kept[chain].length;
      double *row = row_of (results, study, block->variables[i / study->n_chains], chain);
      const PltBatchStatistics batches =
          plt_batch_statistics (moments + i * PLT_N_BATCHES, n_draws);

      row[PLT_BY_CHAIN_BATCH_MCSE] = n_draws >= PLT_N_BATCHES ? batches.mcse : NAN;
      row[PLT_BY_CHAIN_BATCH_C] = n_draws >= PLT_N_BATCHES ? batches.c : NAN;
    }
  return moments != NULL;
}

static bool
batch_chains (PltStudy *study, Results *results, GError **error)
{
  g_autofree PltDrawRange *windows = plt_study_batches (study);
  const PltPass pass = { .variables = study->every_variable,
                         .windows = windows,
                         .n_windows = study->n_chains * PLT_N_BATCHES,
                         .ignores_weights = true,
                         .visit = visit_batches,
                         .data = results };

  return plt_study_pass (study, &pass, error);
}

/* The sum can fall to 0 or below in a chain that alternates, or has only a few draws. */
static void
drop_if_meaningless (double *tau, size_t n_draws)
{
  if (*tau <= 0 || n_draws < PLT_MIN_DRAWS_FOR_ESS)
    *tau = NAN;
}

static void
drop_meaningless_times (const PltStudy *study, const Results *results, size_t variable)
{
  drop_if_meaningless (&plt_study_finding (study, variable)[PLT_FINDING_TAU], study->shortest);
  for (size_t chain = 0; chain < study->n_chains; chain++)
    drop_if_meaningless (&row_of (results, study, variable, chain)[PLT_BY_CHAIN_TAU],
                         study->kept[chain].length);
}

static void
hint_at_drift (const PltStudy *study, const PltMatrix *by_chain)
{
  size_t n_tested = 0, n_beyond = 0;

  for (size_t row = 0; row < by_chain->n_rows; row++)
    {
      const size_t variable = row / study->n_chains;
      const double z = plt_matrix_row (by_chain, row)[PLT_BY_CHAIN_GEWEKE_Z];
      const double n_early = 0.1 * (double) study->kept[row % study->n_chains].length;
      const double tau = plt_study_finding (study, variable)[PLT_FINDING_TAU];

      if (isnan (z) || !plt_study_is_judged (study, variable)
          || n_early < fmax (GEWEKE_MIN_DRAWS, GEWEKE_MIN_TAUS * tau))
        continue;
      n_tested++;
      n_beyond += fabs (z) > GEWEKE_LIMIT;
    }

  const double expected = GEWEKE_CHANCE * (double) n_tested;
  if ((double) n_beyond > fmax (expected + 2 * sqrt (expected), 1))
    plt_job_notice (study->job,
                    _ ("Geweke's z is beyond ±2 in %s of %s tests, where chance would give about "
                       "5 %%. This hints that the chains still drift."),
                    plt_format_count (n_beyond).text, plt_format_count (n_tested).text);
}

bool
plt_study_single_chains (PltStudy *study, GError **error)
{
  if (plt_study_is_nested (study))
    return true;

  const size_t n_rows = study->n_variables * study->n_chains;
  g_autoptr (PltMatrix) by_chain = plt_mcmc_table_new (PLT_MCMC_BY_CHAIN, 0);
  g_autoptr (GArray) unsettled = plt_indices_new ();
  Results results = { by_chain, unsettled };

  if (!plt_matrix_reserve (by_chain, n_rows, error))
    return false;
  by_chain->n_rows = n_rows;
  if (!correlate_chains (study, &results, error) || !batch_chains (study, &results, error))
    return false;

  for (size_t variable = 0; variable < study->n_variables; variable++)
    drop_meaningless_times (study, &results, variable);
  hint_at_drift (study, by_chain);
  if (study->weights == NULL) /* Unweighted means would mislead beside a weighted summary. */
    plt_job_add_rows (study->job, PLT_MCMC_BY_CHAIN, plt_matrix_copy (by_chain), PLT_ROWS_REPLACE);
  study->by_chain = g_steal_pointer (&by_chain);
  return true;
}
