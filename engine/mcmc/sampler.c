#include "mcmc/sampler.h"

#include "mcmc/study.h"

static double
mean_of (const double *values, size_t n)
{
  double sum = 0;

  for (size_t i = 0; i < n; i++)
    sum += values[i] - values[0];
  return values[0] + sum / (double) n;
}

static double
greatest_of (const double *values, size_t n)
{
  double greatest = NAN;

  for (size_t i = 0; i < n; i++)
    greatest = fmax (greatest, values[i]);
  return greatest;
}

static double
count_at_least (const double *values, size_t n, double threshold)
{
  double count = 0;

  for (size_t i = 0; i < n; i++)
    count += values[i] >= threshold;
  return count;
}

/* Betancourt's E-BFMI: the mean squared step of the energy over its variance. */
static double
missing_information (const double *energy, size_t n)
{
  const double mean = mean_of (energy, n);
  double steps = 0, squares = 0;

  for (size_t i = 0; i < n; i++)
    {
      steps += i > 0 ? (energy[i] - energy[i - 1]) * (energy[i] - energy[i - 1]) : 0;
      squares += (energy[i] - mean) * (energy[i] - mean);
    }
  return steps / squares;
}

static void
describe_column (const PltChain *chain, PltSamplerColumn column, const double *values, size_t n,
                 double *row)
{
  if (column == PLT_SAMPLER_ACCEPTANCE)
    row[PLT_CHAIN_ACCEPTANCE] = mean_of (values, n);
  else if (column == PLT_SAMPLER_DIVERGENT)
    row[PLT_CHAIN_DIVERGENT] = count_at_least (values, n, 1);
  else if (column == PLT_SAMPLER_ENERGY)
    row[PLT_CHAIN_EBFMI] = missing_information (values, n);
  else
    {
      row[PLT_CHAIN_DEEPEST_TREE] = greatest_of (values, n);
      if (chain->max_tree_depth > 0)
        row[PLT_CHAIN_AT_MAX_DEPTH] = count_at_least (values, n, chain->max_tree_depth);
    }
}

/* The sampler is judged on the draws that --where drops too. */
static bool
add_chain (PltStudy *study, PltDrawRange kept, GError **error)
{
  const PltDraws whole = plt_draws_uncut (study->draws);
  const PltDrawRange sampled = plt_draws_kept (&whole, kept.chain);
  const PltChain *chain = plt_draws_chain (&whole, kept.chain);
  double *row = plt_matrix_add_row (study->chains, chain->origin);

  for (size_t i = 0; i < PLT_N_CHAIN_COLUMNS; i++)
    row[i] = NAN;
  row[PLT_CHAIN_NUMBER] = (double) plt_draws_chain_number (study->draws, kept.chain);
  row[PLT_CHAIN_BURNED] = (double) kept.first;
  row[PLT_CHAIN_KEPT] = (double) kept.length;
  for (PltSamplerColumn column = 0; column < PLT_N_SAMPLER_COLUMNS; column++)
    if (chain->sampler[column] != NULL)
      {
        g_autofree double *values = plt_stored_column_copy (
            chain->sampler[column], plt_draws_place (&whole, sampled), sampled.length, error);

        if (values == NULL)
          return false;
        describe_column (chain, column, values, sampled.length, row);
      }
  return true;
}

bool
plt_study_sampler (PltStudy *study, GError **error)
{
  for (size_t chain = 0; chain < study->n_chains; chain++)
    if (!add_chain (study, study->kept[chain], error))
      return false;
  plt_study_report (study, PLT_MCMC_CHAINS, study->chains, 0);
  return true;
}

GArray *
plt_study_find_divergences (const PltStudy *study, size_t limit, GError **error)
{
  g_autoptr (GArray) found = g_array_new (false, false, sizeof (PltDrawRange));

  for (size_t chain = 0; chain < study->n_chains && found->len < limit; chain++)
    {
      const PltDrawRange kept = study->kept[chain];
      const PltStoredColumn *column =
          plt_draws_chain (study->draws, chain)->sampler[PLT_SAMPLER_DIVERGENT];

      if (column == NULL)
        continue;

      g_autofree double *divergent =
          plt_stored_column_copy (column, plt_draws_place (study->draws, kept), kept.length, error);
      if (divergent == NULL)
        return NULL;
      for (size_t i = 0; i < kept.length && found->len < limit; i++)
        if (divergent[i] >= 1)
          g_array_append_vals (found, &(PltDrawRange){ chain, kept.first + i, 1 }, 1);
    }
  return g_steal_pointer (&found);
}
