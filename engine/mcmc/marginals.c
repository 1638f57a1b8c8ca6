#include "mcmc/marginals.h"

void
plt_histogram_shares (const PltMass *histograms, size_t n_histograms, size_t n_bins, double *shares)
{
  PltMass total = 0;

  for (size_t i = 0; i < n_histograms * (n_bins + 1); i++)
    total += histograms[i];
  for (size_t bin = 0; bin < n_bins; bin++)
    {
      PltMass mass = 0;

      for (size_t i = 0; i < n_histograms; i++)
        mass += histograms[i * (n_bins + 1) + bin];
      shares[bin] = (double) mass / (double) MAX (total, 1);
    }
}

static void
add_marginal (PltMatrix *details, size_t variable, PltInterval range, const PltMass *histograms,
              size_t n_histograms)
{
  double *values = plt_details_add (details, variable);

  values[0] = range.low;
  values[1] = range.high;
  plt_histogram_shares (histograms, n_histograms, PLT_N_BINS, values + 2);
}

bool
plt_block_add_marginals (const PltVariableBlock *block, PltMatrix *pooled, PltMatrix *by_chain,
                         GError **error)
{
  const size_t n_chains = block->study->n_chains, size = PLT_N_BINS + 1;
  g_autofree PltInterval *ranges =
      plt_histogram_ranges (block->study, block->variables, block->n_variables);
  g_autofree PltMass *histograms = plt_block_count_values (block, error);

  if (histograms == NULL)
    return false;
  for (size_t i = 0; i < block->n_variables; i++)
    {
      const PltMass *own = histograms + i * n_chains * size;

      add_marginal (pooled, block->variables[i], ranges[i], own, n_chains);
      for (size_t chain = 0; by_chain != NULL && chain < n_chains; chain++)
        add_marginal (by_chain, block->variables[i], ranges[i], own + chain * size, 1);
    }
  return true;
}
