/* One variable, chain against chain: its trace, autocorrelation, density and ranks. */
#include "base/format.h"
#include "figures/mcmc/figures.h"

#define MIN_NOTED_SHARE 1e-9

static void
add_trace (PltPanel *panel, const PltRun *run, size_t variable, size_t chain)
{
  const PltMatrix *traces = plt_run_matrix (run, PLT_MCMC_TRACES);
  const double bucket = plt_mcmc_plan (run, PLT_PLAN_BUCKET);
  const double n_draws =
      plt_mcmc_chain (run, chain, PLT_CHAIN_BURNED) + plt_mcmc_chain (run, chain, PLT_CHAIN_KEPT);
  const double n_points = bucket > 1 ? 2 * ceil (n_draws / bucket) : n_draws;

  plt_mcmc_add_chain (
      panel, run, chain,
      (PltLineSpec){
          .n_points = (size_t) fmin (n_points, (double) traces->n_columns),
          .x = { .first = 1, .step = bucket > 1 ? bucket / 2 : 1 },
          .y = { .values = plt_matrix_row (traces, variable * plt_mcmc_n_chains (run) + chain),
                 .stride = 1 },
      });
}

PltFigure *
plt_mcmc_trace (const PltRun *run, size_t variable)
{
  if (variable >= plt_mcmc_n_variables (run) || plt_mcmc_plan (run, PLT_PLAN_NESTED) == 1)
    return NULL;

  const size_t bucket = (size_t) plt_mcmc_plan (run, PLT_PLAN_BUCKET);
  PltFigure *figure = plt_mcmc_figure_new (run, variable, _ ("Trace of %s"), 1);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = _ ("Draw"), .whole_numbers = true },
      &(PltAxisSpec){ .title = plt_mcmc_label (run, variable) });
  double n_burned = 0;

  for (size_t chain = 0; chain < plt_mcmc_n_chains (run); chain++)
    {
      add_trace (panel, run, variable, chain);
      n_burned = fmax (n_burned, plt_mcmc_chain (run, chain, PLT_CHAIN_BURNED));
    }
  plt_panel_add_draggable_span (panel, 0, n_burned, n_burned > 0 ? _ ("Burn-in") : NULL);
  if (bucket > 1)
    plt_mcmc_set_note (figure, _ ("Thinned to the least and the greatest of every %zu draws."),
                       bucket);
  return figure;
}

PltFigure *
plt_mcmc_autocorrelation (const PltRun *run, size_t variable)
{
  const PltMatrix *acf = plt_run_matrix (run, PLT_MCMC_ACF);

  if (acf == NULL || variable >= plt_mcmc_n_variables (run))
    return NULL;

  const size_t n_chains = plt_mcmc_n_chains (run);
  PltFigure *figure = plt_mcmc_figure_new (run, variable, _ ("Autocorrelation of %s"), 1);
  PltPanel *panel = plt_mcmc_add_lag_panel (figure, run);
  for (size_t chain = 0; chain < n_chains; chain++)
    {
      const double *by_lag = plt_matrix_row (acf, variable * n_chains + chain);

      if (isnan (by_lag[0]))
        plt_figure_set_note (figure,
                             _ ("A chain that is constant or not finite has no autocorrelation."));
      plt_mcmc_add_chain (panel, run, chain,
                          (PltLineSpec){ .n_points = acf->n_columns,
                                         .x = { .step = plt_mcmc_plan (run, PLT_PLAN_LAG_STEP) },
                                         .y = { .values = by_lag, .stride = 1 } });
    }
  return figure;
}

static void
note_what_is_outside (PltFigure *figure, PltMarginal marginal)
{
  double outside = 1;

  for (size_t bin = 0; bin < marginal.shares.length; bin++)
    outside -= plt_stored_at (marginal.shares, bin);
  if (outside > MIN_NOTED_SHARE)
    plt_mcmc_set_note (figure, _ ("%s %% of the draws lie further out."),
                       plt_format_rounded (100 * outside, 2).text);
}

PltFigure *
plt_mcmc_density (const PltRun *run, size_t variable)
{
  const PltMatrix *pooled = plt_run_matrix (run, PLT_MCMC_POOLED);
  const PltMatrix *by_chain = plt_run_matrix (run, PLT_MCMC_DENSITIES);
  const ptrdiff_t row = plt_detail_find (pooled, variable);

  if (row < 0)
    return NULL;

  const size_t n_chains = plt_mcmc_n_chains (run);
  const PltInterval hdi = { plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_LOW),
                            plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_HIGH) };
  const double n_draws = plt_mcmc_kept_lengths (run).high;
  PltFigure *figure = plt_mcmc_figure_new (run, variable, _ ("Density of %s"), 1);
  PltPanel *panel =
      plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ .title = plt_mcmc_label (run, variable) },
                            &(PltAxisSpec){ .title = _ ("Density") });

  if (n_chains > PLT_MAX_NAMED_CHAINS)
    plt_mcmc_add_marginal (panel, plt_detail_marginal (pooled, (size_t) row),
                           n_draws * (double) n_chains,
                           (PltHistogramSpec){ .name = _ ("All chains") });
  else
    for (size_t chain = 0; chain < n_chains; chain++)
      {
        g_autofree char *name = plt_mcmc_chain_name (run, chain);

        plt_mcmc_add_marginal (
            panel, plt_detail_marginal (by_chain, (size_t) row * n_chains + chain), n_draws,
            (PltHistogramSpec){ .name = name, .colour = plt_mcmc_chain_colour (run, chain) });
      }
  if (hdi.low < hdi.high)
    plt_panel_add_span (panel, PLT_AXIS_X, hdi.low, hdi.high, _ ("90 % HDI"));
  note_what_is_outside (figure, plt_detail_marginal (pooled, (size_t) row));
  return figure;
}

PltFigure *
plt_mcmc_posterior (const PltRun *run, size_t variable)
{
  const PltMatrix *pooled = plt_run_matrix (run, PLT_MCMC_POOLED);
  const ptrdiff_t row = plt_detail_find (pooled, variable);

  if (row < 0)
    return NULL;

  PltFigure *figure = plt_figure_new (NULL, 1);
  plt_mcmc_add_marginal (
      plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ .title = plt_mcmc_label (run, variable) },
                            &(PltAxisSpec){ .title = _ ("Density") }),
      plt_detail_marginal (pooled, (size_t) row),
      plt_mcmc_kept_lengths (run).high * (double) plt_mcmc_n_chains (run), (PltHistogramSpec){ 0 });
  return figure;
}

/* Returns: (transfer full): n_chains x n_bins, the variable's rows as multiples of an even share.
 */
static double *
relative_ranks (const PltMatrix *ranks, size_t first_row, size_t n_chains, size_t n_bins)
{
  double *relative = g_new (double, n_chains *n_bins);

  for (size_t chain = 0; chain < n_chains; chain++)
    {
      const PltStoredArray shares = plt_stored_along (ranks, first_row + chain, PLT_COLUMN_SHARE);

      for (size_t bin = 0; bin < n_bins; bin++)
        relative[chain * n_bins + bin] = (double) n_bins * plt_stored_at (shares, bin);
    }
  return relative;
}

static void
add_rank_panel (PltFigure *figure, const PltRun *run, size_t chain, const double *relative,
                size_t n_bins)
{
  g_autofree char *name = plt_mcmc_chain_name (run, chain);
  PltPanel *panel =
      plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ .title = _ ("Rank (%)"), .shared = true },
                            &(PltAxisSpec){ .title = _ ("Relative frequency"), .shared = true });

  plt_panel_add_histogram (panel,
                           &(PltHistogramSpec){ .name = name,
                                                .n_bins = n_bins,
                                                .high = 100,
                                                .height = { .values = relative, .stride = 1 },
                                                .colour = plt_mcmc_chain_colour (run, chain) });
  plt_panel_add_rule (panel, PLT_AXIS_Y, 1);
}

static void
add_rank_map (PltFigure *figure, const PltRun *run, const double *relative, size_t n_bins)
{
  const size_t n_chains = plt_mcmc_n_chains (run);
  g_auto (GStrv) numbers = g_new0 (char *, n_chains + 1);
  g_auto (GStrv) percentages = g_new0 (char *, n_bins + 1);

  for (size_t chain = 0; chain < n_chains; chain++)
    numbers[chain] =
        g_strdup (plt_format_exact (plt_mcmc_chain (run, chain, PLT_CHAIN_NUMBER)).text);
  for (size_t bin = 0; bin < n_bins; bin++)
    percentages[bin] = g_strdup_printf ("%zu", 100 * (bin + 1) / n_bins);

  PltPanel *panel = plt_figure_add_panel (
      figure, NULL,
      &(PltAxisSpec){ .title = _ ("Rank (up to %)"), .labels = (const char *const *) percentages },
      &(PltAxisSpec){ .title = _ ("Chain"), .labels = (const char *const *) numbers });
  plt_panel_add_heat_map (panel, &(PltHeatMapSpec){ .name = _ ("Relative frequency"),
                                                    .n_rows = n_chains,
                                                    .n_columns = n_bins,
                                                    .values = relative });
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

  const bool has_many_chains = n_chains > PLT_MAX_NAMED_CHAINS;
  const size_t n_columns = has_many_chains ? 1 : n_chains <= 3 ? n_chains : (n_chains + 1) / 2;
  const size_t n_bins = plt_stored_along (ranks, (size_t) row, PLT_COLUMN_SHARE).length;
  g_autofree double *relative = relative_ranks (ranks, (size_t) row, n_chains, n_bins);
  PltFigure *figure = plt_mcmc_figure_new (run, variable, _ ("Ranks of %s"), n_columns);

  if (has_many_chains)
    add_rank_map (figure, run, relative, n_bins);
  else
    for (size_t chain = 0; chain < n_chains; chain++)
      add_rank_panel (figure, run, chain, relative + chain * n_bins, n_bins);
  plt_figure_set_note (
      figure,
      _ ("Ranks are among the draws of all chains. Chains that have mixed are level at 1."));
  return figure;
}
