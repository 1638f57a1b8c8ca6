#include "mcmc/marginals.h"

/* Long tails are cut this many times the width of the central 90 % beyond it, or one wild draw
 * would put all the others in one bin. */
#define MAX_TAIL_WIDTHS 2

#define MIN_RELATIVE_WIDTH (4 * PLT_N_BINS * DBL_EPSILON)
#define CONSTANT_RELATIVE_WIDTH 0.2

PltInterval
plt_histogram_range (const double *summary)
{
  const double reach = MAX_TAIL_WIDTHS * (summary[PLT_SUMMARY_Q95] - summary[PLT_SUMMARY_Q5]);
  PltInterval range = { summary[PLT_SUMMARY_LOWEST], summary[PLT_SUMMARY_HIGHEST] };

  if (reach > 0)
    range = (PltInterval){ fmax (range.low, summary[PLT_SUMMARY_Q5] - reach),
                           fmin (range.high, summary[PLT_SUMMARY_Q95] + reach) };

  const double width = range.high - range.low,
               size = range.low != 0 ? fabs (range.low) : width == 0;
  const double least_width = size * (width == 0 ? CONSTANT_RELATIVE_WIDTH : MIN_RELATIVE_WIDTH);
  const double margin = fmax (least_width - width, 0) / 2;
  return (PltInterval){ range.low - margin, range.high + margin };
}

PltInterval *
plt_histogram_ranges (const PltStudy *study, const size_t *variables, size_t n_variables)
{
  PltInterval *ranges = g_new (PltInterval, n_variables);

  for (size_t i = 0; i < n_variables; i++)
    ranges[i] = plt_histogram_range (plt_matrix_row (study->summary, variables[i]));
  return ranges;
}

void
plt_share_out (const PltMass *histograms, size_t n_histograms, size_t n_bins, double *shares)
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
  PltMarginal *marginal = (PltMarginal *) plt_details_add (details, variable);

  marginal->range = range;
  plt_share_out (histograms, n_histograms, PLT_N_BINS, marginal->shares);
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
