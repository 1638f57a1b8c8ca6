/* Where each chain's draws of a variable rank among those of all chains. */
#include "base/format.h"
#include "figures/mcmc/figures.h"

#include <stdlib.h>

/* Of each chain, in a sample; with fewer, the bins are widened. */
#define SAMPLED_PER_BIN 10
#define FEWEST_BINS 5

/* Per cent over an even share, at the end of the heat map's scale. The other end is no draws. */
#define MAX_EXCESS 100

typedef struct
{
  double value, weight;
  size_t chain;
} Draw;

/* The chains share one panel, which still shows eight in a small pane. */
static void
add_rank_steps (PltFigure *figure, const PltRun *run, const double *relative, size_t n_bins)
{
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = _ ("Rank among all draws (%)") },
      &(PltAxisSpec){ .title = _ ("Relative frequency"), .must_show = { 0, 2 } });
  g_autofree double *x = g_new (double, 2 * n_bins), *y = g_new (double, 2 * n_bins);

  plt_panel_add_rule (panel, PLT_AXIS_Y, 1);
  for (size_t chain = 0; chain < plt_mcmc_n_chains (run); chain++)
    {
      for (size_t i = 0; i < 2 * n_bins; i++)
        {
          const size_t bin = i / 2, edge = bin + i % 2;

          x[i] = 100 * (double) edge / (double) n_bins;
          y[i] = relative[chain * n_bins + bin];
        }
      plt_mcmc_add_chain (panel, run, chain,
                          (PltLineSpec){ .n_points = 2 * n_bins,
                                         .x = { .values = x, .stride = 1 },
                                         .y = { .values = y, .stride = 1 } });
    }
  plt_figure_set_hint (figure, _ ("Chains that have mixed are level at 1."));
}

/* The colours diverge from an even share, so that only what is amiss has any. */
static void
add_rank_map (PltFigure *figure, const PltRun *run, const double *relative, size_t n_bins)
{
  const size_t n_chains = plt_mcmc_n_chains (run);
  g_auto (GStrv) numbers = g_new0 (char *, n_chains + 1);
  g_auto (GStrv) percentages = g_new0 (char *, n_bins + 1);
  g_autofree double *excess = g_new (double, n_chains *n_bins);

  for (size_t i = 0; i < n_chains * n_bins; i++)
    excess[i] = 100 * (relative[i] - 1);
  for (size_t chain = 0; chain < n_chains; chain++)
    numbers[chain] =
        g_strdup (plt_format_exact (plt_mcmc_chain (run, chain, PLT_CHAIN_NUMBER)).text);
  for (size_t bin = 0; bin < n_bins; bin++)
    percentages[bin] = g_strdup_printf (_ ("up to %zu %%"), 100 * (bin + 1) / n_bins);

  PltPanel *panel = plt_figure_add_panel (
      figure, NULL,
      &(PltAxisSpec){ .title = _ ("Rank, from lowest to highest"),
                      .labels = (const char *const *) percentages,
                      .no_ticks = true },
      &(PltAxisSpec){ .title =
                          plt_mcmc_plan (run, PLT_PLAN_ENSEMBLE) != 0 ? _ ("Walker") : _ ("Chain"),
                      .labels = (const char *const *) numbers });
  plt_panel_add_heat_map (panel, &(PltHeatMapSpec){ .name = _ ("Excess (%)"),
                                                    .n_rows = n_chains,
                                                    .n_columns = n_bins,
                                                    .values = excess,
                                                    .range = { -MAX_EXCESS, MAX_EXCESS } });
  plt_figure_set_hint (figure, _ ("Chains that have mixed stay near 0."));
}

static PltFigure *
new_figure (const PltRun *run, size_t variable)
{
  return plt_mcmc_figure_new (run, variable, _ ("Ranks of %s"), 1);
}

/* @relative is n_chains x n_bins: each chain's shares, as multiples of an even one. */
static PltFigure *
draw_ranks (const PltRun *run, size_t variable, const double *relative, size_t n_bins)
{
  PltFigure *figure = new_figure (run, variable);

  if (plt_mcmc_n_chains (run) > PLT_MAX_NAMED_CHAINS)
    add_rank_map (figure, run, relative, n_bins);
  else
    add_rank_steps (figure, run, relative, n_bins);
  return figure;
}

/* One chain has every rank, so there is nothing to see. */
PltFigure *
plt_mcmc_ranks (const PltRun *run, size_t variable)
{
  const PltMatrix *ranks = plt_run_matrix (run, PLT_MCMC_RANKS);
  const ptrdiff_t row = plt_detail_find (ranks, variable);
  const size_t n_chains = row >= 0 ? plt_mcmc_n_chains (run) : 0;

  if (n_chains < 2)
    return NULL;

  const size_t n_bins = plt_stored_along (ranks, (size_t) row, PLT_COLUMN_SHARE).length;
  g_autofree double *relative = g_new (double, n_chains *n_bins);
  for (size_t chain = 0; chain < n_chains; chain++)
    {
      const PltStoredArray shares =
          plt_stored_along (ranks, (size_t) row + chain, PLT_COLUMN_SHARE);

      for (size_t bin = 0; bin < n_bins; bin++)
        relative[chain * n_bins + bin] = (double) n_bins * plt_stored_at (shares, bin);
    }
  return draw_ranks (run, variable, relative, n_bins);
}

static int
compare_draws (const void *a, const void *b)
{
  const Draw *first = a, *second = b;

  return (first->value > second->value) - (first->value < second->value);
}

/* A draw's rank is the share of the weight below it, with half that of its ties.
 * Returns: (transfer full): what draw_ranks() takes, or NULL if every draw is NaN. */
static double *
count_ranks (const PltKeptDraws *draws, const double *values, size_t n_bins)
{
  g_autofree Draw *sorted = g_new (Draw, draws->n_draws);
  g_autofree double *chain_weights = g_new0 (double, draws->n_chains);
  size_t n = 0;
  double total = 0, below = 0;

  for (size_t chain = 0; chain < draws->n_chains; chain++)
    for (size_t i = draws->starts[chain]; i < draws->starts[chain + 1]; i++)
      if (!isnan (values[i]))
        {
          sorted[n] = (Draw){ values[i], plt_kept_draws_weight (draws, i), chain };
          chain_weights[chain] += sorted[n].weight;
          total += sorted[n++].weight;
        }
  if (n == 0)
    return NULL;

  double *relative = g_new0 (double, draws->n_chains *n_bins);
  qsort (sorted, n, sizeof *sorted, compare_draws);
  for (size_t first = 0, end = 0; first < n; first = end)
    {
      double tied = 0;

      for (; end < n && sorted[end].value == sorted[first].value; end++)
        tied += sorted[end].weight;

      const size_t bin = MIN ((size_t) ((below + tied / 2) / total * (double) n_bins), n_bins - 1);
      for (const Draw *draw = sorted + first; draw < sorted + end; draw++)
        relative[draw->chain * n_bins + bin] += (double) n_bins * draw->weight;
      below += tied;
    }
  for (size_t i = 0; i < draws->n_chains * n_bins; i++)
    relative[i] /= chain_weights[i / n_bins];
  return relative;
}

static PltFigure *
derive_ranks (const PltKeptDraws *draws, size_t variable)
{
  size_t n_bins = PLT_N_RANK_BINS;

  while (draws->is_sample && n_bins > FEWEST_BINS
         && draws->n_draws < SAMPLED_PER_BIN * n_bins * draws->n_chains)
    n_bins /= 2;

  g_autofree double *values = plt_kept_draws_read (draws, variable, NULL);
  g_autofree double *relative = count_ranks (draws, values, n_bins);
  if (relative == NULL)
    return plt_mcmc_lacking_range (new_figure (draws->run, variable), draws->run, variable);

  g_autoptr (GString) note = g_string_new (NULL);
  PltFigure *figure = draw_ranks (draws->run, variable, relative, n_bins);
  plt_mcmc_explain_draws (draws, plt_kept_draws_have_nan (draws, values), note);
  plt_figure_set_note (figure, note->str);
  return figure;
}

PltFigure *
plt_mcmc_picked_ranks (const PltSelection *selection)
{
  const PltRun *run = selection->run;
  const size_t variable = plt_selection_first (selection, 0);
  PltFigure *stored = plt_mcmc_ranks (run, variable);

  if (stored != NULL || variable >= plt_mcmc_n_variables (run) || plt_mcmc_n_chains (run) < 2)
    return stored;

  g_autoptr (PltKeptDraws) draws = plt_kept_draws_new (run);
  return draws != NULL ? derive_ranks (draws, variable)
                       : plt_mcmc_lacking_draws (new_figure (run, variable), run);
}
