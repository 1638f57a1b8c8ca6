#include "mcmc/details.h"

#include "base/format.h"
#include "mcmc/marginals.h"
#include "mcmc/spectrum.h"

#include <glib/gi18n.h>

#define MAX_RUNNING_MEANS ((size_t) 100)
#define VALUES_PER_CHAIN                                                                           \
  (2 * (2 + PLT_N_BINS) + PLT_N_RANK_BINS + MAX_RUNNING_MEANS + PLT_N_BATCHES                      \
   + 2 * PLT_N_FREQUENCIES)

static void
report (const PltVariableBlock *block, const char *name, PltMatrix *details)
{
  plt_job_add_rows (block->study->job, name, details, PLT_ROWS_APPEND);
}

static bool
report_ranks (const PltVariableBlock *block, GError **error)
{
  const size_t n_chains = block->study->n_chains, n_rows = block->n_variables * n_chains;
  g_autofree PltMass *histograms = plt_block_count_ranks (block, error);

  if (histograms == NULL)
    return false;

  PltMatrix *ranks = plt_mcmc_table_new (PLT_MCMC_RANKS, PLT_N_RANK_BINS);
  for (size_t row = 0; row < n_rows; row++)
    plt_histogram_shares (histograms + row * (PLT_N_RANK_BINS + 1), 1, PLT_N_RANK_BINS,
                          plt_details_add (ranks, block->variables[row / n_chains]));
  report (block, PLT_MCMC_RANKS, ranks);
  return true;
}

static bool
visit_chains (const PltVariableBlock *block, void *data, GError **error)
{
  g_autoptr (PltMatrix) pooled = plt_mcmc_table_new (PLT_MCMC_POOLED, PLT_N_BINS);
  g_autoptr (PltMatrix) by_chain = plt_mcmc_table_new (PLT_MCMC_DENSITIES, PLT_N_BINS);

  if (!plt_block_add_marginals (block, pooled, by_chain, error))
    return false;
  report (block, PLT_MCMC_POOLED, g_steal_pointer (&pooled));
  report (block, PLT_MCMC_DENSITIES, g_steal_pointer (&by_chain));
  return block->study->weights != NULL || report_ranks (block, error);
}

/* Reports a mean for each window: its own, or with @is_running, that of its chain up to its end. */
static bool
report_means (const PltVariableBlock *block, const char *name, bool is_running, GError **error)
{
  const size_t n_chains = block->study->n_chains, n_parts = block->pass->n_windows / n_chains;
  g_autofree PltMoments *parts = plt_block_measure (block, error);

  if (parts == NULL)
    return false;

  PltMatrix *details = plt_mcmc_table_new (name, n_parts);
  for (size_t row = 0; row < block->n_variables * n_chains; row++)
    {
      double *means = plt_details_add (details, block->variables[row / n_chains]);
      PltMoments *own = parts + row * n_parts;

      for (size_t i = 0; i < n_parts; i++)
        {
          if (is_running && i > 0)
            own[i] = plt_moments_between (own + i - 1, 2);
          means[i] = plt_moments_mean_from (own[i], 0);
        }
    }
  report (block, name, details);
  return true;
}

static bool
visit_parts (const PltVariableBlock *block, void *data, GError **error)
{
  return report_means (block, PLT_MCMC_RUNNING_MEANS, true, error);
}

static bool
visit_batches (const PltVariableBlock *block, void *data, GError **error)
{
  return report_means (block, PLT_MCMC_BATCHES, false, error);
}

static bool
find_running_means (PltStudy *study, const GArray *variables, GError **error)
{
  const size_t n_parts = MIN (MAX_RUNNING_MEANS, study->shortest),
               n_windows = study->n_chains * n_parts;
  g_autofree PltDrawRange *windows = g_new (PltDrawRange, n_windows);

  for (size_t i = 0; i < n_windows; i++)
    {
      const PltDrawRange kept = study->kept[i / n_parts];
      const size_t part = i % n_parts,
                   first = part > 0 ? plt_part_end (kept.length, part - 1, n_parts) : 0;

      windows[i] = (PltDrawRange){ kept.chain, kept.first + first,
                                   plt_part_end (kept.length, part, n_parts) - first };
    }
  return plt_study_pass (study,
                         &(PltPass){ .variables = variables,
                                     .windows = windows,
                                     .n_windows = n_windows,
                                     .visit = visit_parts },
                         error);
}

static bool
find_batch_means (PltStudy *study, const GArray *variables, GError **error)
{
  g_autofree PltDrawRange *windows = plt_study_batches (study);

  return plt_study_pass (study,
                         &(PltPass){ .variables = variables,
                                     .windows = windows,
                                     .n_windows = study->n_chains * PLT_N_BATCHES,
                                     .visit = visit_batches },
                         error);
}

static double
concern_if_it_has_a_range (const PltStudy *study, size_t variable, const void *data)
{
  const PltInterval range = plt_histogram_range (plt_matrix_row (study->summary, variable));

  return isfinite (range.high - range.low)
             ? plt_study_finding (study, variable)[PLT_FINDING_CONCERN]
             : NAN;
}

bool
plt_study_details (PltStudy *study, GError **error)
{
  const size_t limit = MAX (PLT_MAX_STORED_VALUES / (study->n_chains * VALUES_PER_CHAIN), 1);
  g_autoptr (GArray) variables = plt_study_pick (study, limit, concern_if_it_has_a_range, NULL);
  const PltPass histograms = {
    .variables = variables,
    .windows = study->kept,
    .n_windows = study->n_chains,
    .visit = visit_chains,
  };

  if (variables->len == limit && study->n_variables > limit)
    plt_job_notice (study->job,
                    _ ("Only the %s variables of most concern have batches, spectra and exported "
                       "densities. Name others with ⟦--variables⟧."),
                    plt_format_count (limit).text);
  if (!plt_study_pass (study, &histograms, error)
      || (!plt_study_is_nested (study) && !find_running_means (study, variables, error)))
    return false;
  return study->weights != NULL || study->shortest < PLT_N_BATCHES
         || (find_batch_means (study, variables, error)
             && plt_study_spectra (study, variables, error));
}
