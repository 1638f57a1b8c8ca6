#include "mcmc/kept-draws.h"

#include "mcmc/bin-range.h"
#include "mcmc/sample.h"
#include "mcmc/stored-run.h"

static PltStoredArray
listed (const PltRun *run, const char *column)
{
  const PltMatrix *sampled = plt_run_matrix (run, PLT_MCMC_SAMPLED);

  return sampled != NULL ? plt_stored_down (sampled, column) : (PltStoredArray){ 0 };
}

static bool
is_stored (const PltRun *run)
{
  if (plt_mcmc_n_variables (run) == 0)
    return false;
  if (plt_mcmc_plan (run, PLT_PLAN_BUCKET) > 1)
    return plt_run_file (run, PLT_MCMC_SAMPLE) != NULL && listed (run, PLT_COLUMN_DRAW).length > 0;
  return !plt_mcmc_is_weighted (run) || plt_run_matrix (run, PLT_MCMC_WEIGHTS) != NULL;
}

PltKeptDraws *
plt_kept_draws_new (const PltRun *run)
{
  if (!is_stored (run))
    return NULL;

  const PltStoredArray chains = listed (run, PLT_COLUMN_CHAIN);
  const PltStoredArray divergent = listed (run, PLT_COLUMN_DIVERGENT);
  const PltMatrix *weights = plt_run_matrix (run, PLT_MCMC_WEIGHTS);
  PltKeptDraws *draws = g_new0 (PltKeptDraws, 1);

  draws->run = run;
  draws->n_chains = plt_mcmc_n_chains (run);
  draws->starts = g_new0 (size_t, draws->n_chains + 1);
  draws->is_sample = plt_mcmc_plan (run, PLT_PLAN_BUCKET) > 1;
  if (weights != NULL)
    draws->weights = plt_stored_down (weights, PLT_COLUMN_WEIGHT);
  for (size_t row = 0; row < chains.length; row++)
    if (plt_stored_at (divergent, row) != 0)
      draws->n_divergent++;
    else
      draws->starts[(size_t) plt_stored_at (chains, row) + 1]++;
  for (size_t chain = 0; chain < draws->n_chains; chain++)
    draws->starts[chain + 1] +=
        draws->starts[chain]
        + (draws->is_sample ? 0 : (size_t) plt_mcmc_chain (run, chain, PLT_CHAIN_KEPT));
  draws->n_draws = draws->starts[draws->n_chains];
  return draws;
}

void
plt_kept_draws_free (PltKeptDraws *draws)
{
  g_free (draws->starts);
  g_free (draws);
}

static void
read_traces (const PltKeptDraws *draws, size_t variable, double *values)
{
  const PltMatrix *traces = plt_run_matrix (draws->run, PLT_MCMC_TRACES);
  const PltStoredArray chains = listed (draws->run, PLT_COLUMN_CHAIN);
  const PltStoredArray places = listed (draws->run, PLT_COLUMN_DRAW);
  const size_t first_row = variable * draws->n_chains;

  for (size_t chain = 0; chain < draws->n_chains; chain++)
    memcpy (values + draws->starts[chain],
            plt_matrix_row (traces, first_row + chain)
                + (size_t) plt_mcmc_chain (draws->run, chain, PLT_CHAIN_BURNED),
            (draws->starts[chain + 1] - draws->starts[chain]) * sizeof *values);
  for (size_t i = 0; i < draws->n_divergent; i++)
    values[draws->n_draws + i] = plt_matrix_row (
        traces, first_row + (size_t) plt_stored_at (chains, i))[(size_t) plt_stored_at (places, i)];
}

static PltInterval
choose_range (const PltKeptDraws *draws, size_t variable, const double *values)
{
  const PltMarginal stored = plt_mcmc_stored_marginal (draws->run, variable);
  double summary[PLT_N_SUMMARY_COLUMNS];

  if (stored.shares.length > 0)
    return stored.range;
  for (PltSummaryColumn column = 0; column < PLT_N_SUMMARY_COLUMNS; column++)
    summary[column] = plt_mcmc_summary (draws->run, variable, column);

  const PltInterval range = plt_histogram_range (summary);
  return isfinite (range.high - range.low) ? range
                                           : plt_histogram_range_of (values, draws->n_draws);
}

double *
plt_kept_draws_read (const PltKeptDraws *draws, size_t variable, PltInterval *range)
{
  double *values = g_new0 (double, draws->n_draws + draws->n_divergent);
  PltInterval sampled = { NAN, NAN };

  if (draws->is_sample)
    plt_sample_read (draws->run, variable, values, &sampled);
  else
    read_traces (draws, variable, values);
  if (range != NULL)
    *range = draws->is_sample ? sampled : choose_range (draws, variable, values);
  return values;
}

void
plt_kept_draws_count (const PltKeptDraws *draws, const double *values, size_t first, size_t end,
                      PltInterval range, size_t n_bins, double *shares)
{
  g_autofree double *masses = g_new0 (double, n_bins + 1);
  double total = 0;

  for (size_t draw = draws->starts[first]; draw < draws->starts[end]; draw++)
    if (!isnan (values[draw]))
      {
        masses[plt_bin (values[draw], range, n_bins)] += plt_kept_draws_weight (draws, draw);
        total += plt_kept_draws_weight (draws, draw);
      }
  for (size_t bin = 0; bin < n_bins; bin++)
    shares[bin] = total > 0 ? masses[bin] / total : 0;
}

bool
plt_kept_draws_have_nan (const PltKeptDraws *draws, const double *values)
{
  for (size_t draw = 0; draw < draws->n_draws; draw++)
    if (isnan (values[draw]))
      return true;
  return false;
}
