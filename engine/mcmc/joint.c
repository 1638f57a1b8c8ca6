/* Variables taken together: their correlations, and the histograms of a corner plot. */
#include "mcmc/marginals.h"

#include <glib/gi18n.h>

#define MAX_CORRELATED 500
#define USUAL_CORNER_SIZE 5
#define MAX_MARKED_DIVERGENCES 2000

static bool
sweep_jointly (PltStudy *study, const GArray *variables,
               bool (*visit) (const PltBlock *block, void *data, GError **error), GError **error)
{
  const PltSweep sweep = { .variables = variables,
                           .windows = study->kept,
                           .n_windows = study->n_chains,
                           .needs = PLT_MCMC_JOINT,
                           .visit = visit };

  return variables->len < 2 || plt_study_sweep (study, &sweep, error);
}

static bool
visit_correlation (const PltBlock *block, void *data, GError **error)
{
  const size_t n = block->n_variables;
  g_autofree double *means = g_new (double, n);
  g_autofree double *sums = g_new (double, n *n);

  for (size_t i = 0; i < n; i++)
    means[i] = plt_matrix_row (block->study->summary, block->variables[i])[PLT_SUMMARY_MEAN];
  if (!block->ops->sum_products (block->mcmc, means, sums, error))
    return false;

  PltMatrix *correlation = plt_details_new (n);
  for (size_t i = 0; i < n; i++)
    {
      double *row = plt_details_add (correlation, block->variables[i]);

      for (size_t j = 0; j < n; j++)
        {
          const double r =
              sums[MAX (i, j) * n + MIN (i, j)] / (sqrt (sums[i * n + i]) * sqrt (sums[j * n + j]));

          row[j] = i == j ? 1 : CLAMP (r, -1, 1);
        }
    }
  plt_job_add_rows (block->study->job, PLT_MCMC_CORRELATION, correlation, PLT_ROWS_REPLACE);
  return true;
}

static void
report_divergences (const PltBlock *block)
{
  const PltStudy *study = block->study;
  PltMatrix *points = plt_matrix_new (block->n_variables, NULL, NULL);

  for (const PltWindow *kept = study->kept; kept < study->kept + study->n_chains; kept++)
    {
      const double *divergent =
          plt_draws_chain (study->draws, kept->chain)->sampler[PLT_SAMPLER_DIVERGENT];

      for (size_t draw = kept->first; divergent != NULL && draw < kept->first + kept->length;
           draw++)
        if (divergent[draw] >= 1 && points->n_rows < MAX_MARKED_DIVERGENCES)
          {
            double *point = plt_matrix_add_row (points, NULL);

            for (size_t i = 0; i < block->n_variables; i++)
              point[i] = plt_draws_column (study->draws, block->variables[i], kept->chain)[draw];
          }
    }
  plt_job_add_rows (study->job, PLT_MCMC_DIVERGENCES, points, PLT_ROWS_REPLACE);
}

static bool
visit_corner (const PltBlock *block, void *data, GError **error)
{
  const size_t n_pairs = plt_n_pairs (block->n_variables);
  g_autofree PltInterval *ranges = plt_block_ranges (block);
  g_autofree PltMass *histograms = g_new (PltMass, n_pairs * (PLT_N_CELLS + 1));
  g_autoptr (PltMatrix) marginals = plt_details_new (PLT_MARGINAL_COLUMNS);

  if (!block->ops->count_pairs (block->mcmc, ranges, histograms, error)
      || !plt_block_add_marginals (block, marginals, NULL, error))
    return false;

  PltMatrix *pairs = plt_matrix_new (PLT_N_CELLS, NULL, NULL);
  for (size_t pair = 0; pair < n_pairs; pair++)
    plt_share_out (histograms + pair * (PLT_N_CELLS + 1), 1, PLT_N_CELLS,
                   plt_matrix_add_row (pairs, NULL));
  plt_job_add_rows (block->study->job, PLT_MCMC_PAIRS, pairs, PLT_ROWS_REPLACE);
  plt_job_add_rows (block->study->job, PLT_MCMC_CORNER, g_steal_pointer (&marginals),
                    PLT_ROWS_REPLACE);
  report_divergences (block);
  return true;
}

/* Those that the user named, or else parameters. */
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

bool
plt_study_jointly (PltStudy *study, GError **error)
{
  const size_t n_named = study->draws->corner->len;
  const size_t n_fitting = study->device->memory_bytes / 2 / sizeof (double) / study->n_kept;
  const size_t limit = MIN (MAX_CORRELATED, n_fitting);
  g_autoptr (GArray) correlated = plt_study_pick (study, limit, plt_concern_if_varying, NULL);
  g_autoptr (GArray) corner = plt_study_pick (
      study, MIN (n_named > 0 ? n_named : USUAL_CORNER_SIZE, limit), corner_priority, NULL);

  if (correlated->len == limit && study->n_variables > limit)
    plt_job_notice (
        study->job,
        _ ("Correlations are of the %zu variables of most concern. Name others with --variables."),
        limit);
  if (plt_params_is_given (plt_job_params (study->job), "corner") && corner->len < 2)
    plt_job_notice (
        study->job,
        _ ("There is no corner plot, as --corner names fewer than two variables that vary."));
  return sweep_jointly (study, correlated, visit_correlation, error)
         && sweep_jointly (study, corner, visit_corner, error);
}
