#include "mcmc/joint.h"

#include "base/format.h"
#include "mcmc/correlation.h"
#include "mcmc/marginals.h"
#include "mcmc/sampler.h"

#include <glib/gi18n.h>

#define USUAL_CORNER_SIZE 5

static bool
marks_divergences (const PltStudy *study)
{
  for (size_t chain = 0; chain < study->n_chains; chain++)
    if (plt_draws_chain (study->draws, chain)->sampler[PLT_SAMPLER_DIVERGENT] != NULL)
      return true;
  return false;
}

static bool
report_divergences (const PltVariableBlock *block, GError **error)
{
  const PltStudy *study = block->study;
  g_autoptr (GArray) divergent =
      plt_study_find_divergences (study, PLT_MAX_MARKED_DIVERGENCES, error);

  if (divergent == NULL)
    return false;

  PltMatrix *points = plt_mcmc_table_new (PLT_MCMC_DIVERGENCES, block->n_variables);
  for (size_t row = 0; row < divergent->len; row++)
    {
      const PltDrawRange draw = g_array_index (divergent, PltDrawRange, row);
      double *point = plt_matrix_add_row (points, NULL);

      for (size_t i = 0; i < block->n_variables; i++)
        point[i] = block->rows[i * study->n_chains + draw.chain]
                              [draw.first - study->kept[draw.chain].first];
    }
  plt_job_add_rows (study->job, PLT_MCMC_DIVERGENCES, points, PLT_ROWS_REPLACE);
  return true;
}

static bool
visit_corner (const PltVariableBlock *block, void *data, GError **error)
{
  const size_t n_pairs = plt_n_pairs (block->n_variables);
  g_autofree PltInterval *ranges =
      plt_histogram_ranges (block->study, block->variables, block->n_variables);
  g_autofree PltMass *histograms = g_new (PltMass, n_pairs * (PLT_N_CELLS + 1));
  g_autoptr (PltMatrix) marginals = plt_mcmc_table_new (PLT_MCMC_CORNER, PLT_N_BINS);

  if (!block->ops->count_pairs (block->mcmc, ranges, histograms, error)
      || !plt_block_add_marginals (block, marginals, NULL, error))
    return false;

  PltMatrix *pairs = plt_mcmc_table_new (PLT_MCMC_PAIRS, PLT_N_CELLS);
  for (size_t pair = 0; pair < n_pairs; pair++)
    plt_histogram_shares (histograms + pair * (PLT_N_CELLS + 1), 1, PLT_N_CELLS,
                          plt_matrix_add_row (pairs, NULL));
  plt_job_add_rows (block->study->job, PLT_MCMC_PAIRS, pairs, PLT_ROWS_REPLACE);
  plt_job_add_rows (block->study->job, PLT_MCMC_CORNER, g_steal_pointer (&marginals),
                    PLT_ROWS_REPLACE);
  return report_divergences (block, error);
}

/* The variables that the user named for the corner plot, or else the parameters. */
static double
corner_priority (const PltStudy *study, size_t variable, const void *data)
{
  const GArray *named = study->draws->corner;
  bool is_wanted =
      named->len == 0 && plt_draws_variable (study->draws, variable)->role == PLT_ROLE_PARAMETER;

  for (size_t i = 0; i < named->len; i++)
    is_wanted |= plt_index_at (named, i) == variable;
  return is_wanted ? plt_concern_if_varying (study, variable, NULL) : NAN;
}

static void
report_order (const PltStudy *study, const GArray *corner)
{
  const GArray *named = study->draws->corner;
  PltMatrix *order = plt_mcmc_table_new (PLT_MCMC_CORNER_ORDER, 0);

  for (size_t i = 0; i < named->len; i++)
    for (size_t j = 0; j < corner->len; j++)
      if (plt_index_at (named, i) == plt_index_at (corner, j))
        plt_details_add (order, plt_index_at (named, i));
  plt_job_add_rows (study->job, PLT_MCMC_CORNER_ORDER, order, PLT_ROWS_REPLACE);
}

bool
plt_study_jointly (PltStudy *study, GError **error)
{
  const size_t n_named = study->draws->corner->len;
  double n_fitting =
      (double) study->device->memory_bytes / 2 / sizeof (double) / (double) study->n_kept;

  if (!plt_team_least (study->team, &n_fitting, error))
    return false;

  const size_t corner_size = MIN (n_named > 0 ? n_named : USUAL_CORNER_SIZE, (size_t) n_fitting);
  g_autoptr (GArray) corner = plt_study_pick (study, corner_size, corner_priority, NULL);
  g_autoptr (GArray) correlated =
      plt_study_pick (study, PLT_MAX_CORRELATED, plt_concern_if_varying, NULL);
  const PltPass pairs = { .variables = corner,
                          .windows = study->kept,
                          .n_windows = study->n_chains,
                          .needs = PLT_MCMC_JOINT,
                          .reads_rows = marks_divergences (study),
                          .visit = visit_corner };

  if (correlated->len == PLT_MAX_CORRELATED && study->n_variables > PLT_MAX_CORRELATED)
    plt_job_notice (study->job,
                    _ ("Correlations are of the %s variables of most concern. Name others with "
                       "⟦--variables⟧."),
                    plt_format_count (PLT_MAX_CORRELATED).text);
  if (study->options.gave_corner && corner->len < 2)
    plt_job_notice (
        study->job,
        _ ("There is no corner plot, as ⟦--corner⟧ names fewer than two variables that vary."));
  if (n_named > 0 && corner->len >= 2)
    report_order (study, corner);
  return (correlated->len < 2 || plt_study_correlate (study, correlated, error))
         && (corner->len < 2 || plt_study_pass (study, &pairs, error));
}
