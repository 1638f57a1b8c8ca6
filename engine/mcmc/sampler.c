/* What each chain says of itself: its length, and the sampler's own columns after the burn-in. */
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
describe_chain (const PltChain *chain, PltWindow kept, double *row)
{
  const double *acceptance = chain->sampler[PLT_SAMPLER_ACCEPTANCE];
  const double *divergent = chain->sampler[PLT_SAMPLER_DIVERGENT];
  const double *depth = chain->sampler[PLT_SAMPLER_TREE_DEPTH];
  const double *energy = chain->sampler[PLT_SAMPLER_ENERGY];
  const size_t first = kept.first, n = kept.length;

  row[PLT_CHAIN_BURNED] = (double) first;
  row[PLT_CHAIN_KEPT] = (double) n;
  row[PLT_CHAIN_ACCEPTANCE] = acceptance != NULL ? mean_of (acceptance + first, n) : NAN;
  row[PLT_CHAIN_DIVERGENT] = divergent != NULL ? count_at_least (divergent + first, n, 1) : NAN;
  row[PLT_CHAIN_DEEPEST_TREE] = depth != NULL ? greatest_of (depth + first, n) : NAN;
  row[PLT_CHAIN_AT_MAX_DEPTH] = depth != NULL && chain->max_tree_depth > 0
                                    ? count_at_least (depth + first, n, chain->max_tree_depth)
                                    : NAN;
  row[PLT_CHAIN_EBFMI] = energy != NULL ? missing_information (energy + first, n) : NAN;
}

void
plt_study_sampler (PltStudy *study)
{
  for (size_t i = 0; i < study->n_chains; i++)
    {
      const PltChain *chain = plt_draws_chain (study->draws, i);
      double *row = plt_matrix_add_row (study->chains, chain->origin);

      row[PLT_CHAIN_NUMBER] = (double) plt_draws_chain_number (study->draws, i);
      describe_chain (chain, study->kept[i], row);
    }
  plt_study_report (study, PLT_MCMC_CHAINS, study->chains, 0);
}
