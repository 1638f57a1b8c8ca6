/* Whether the chains have settled: means, effective sizes and power along their length. */
#include "figures/mcmc/figures.h"

static void
add_running_mean (PltPanel *panel, const PltRun *run, size_t chain, const PltMatrix *means,
                  size_t row)
{
  const PltStoredArray running = plt_stored_along (means, row, PLT_COLUMN_MEAN);
  const size_t n_parts = running.length;
  g_autofree double *ends = g_new (double, n_parts);

  for (size_t part = 0; part < n_parts; part++)
    ends[part] = plt_mcmc_chain (run, chain, PLT_CHAIN_BURNED)
                 + (double) plt_part_end ((size_t) plt_mcmc_chain (run, chain, PLT_CHAIN_KEPT),
                                          part, n_parts);
  plt_mcmc_add_chain (panel, run, chain,
                      (PltLineSpec){ .n_points = n_parts,
                                     .x = { .values = ends, .stride = 1 },
                                     .y = plt_mcmc_samples (running) });
}

static void
add_batch_means (PltPanel *panel, const PltRun *run, size_t chain, const PltMatrix *means,
                 size_t row)
{
  const PltStoredArray batches = plt_stored_along (means, row, PLT_COLUMN_MEAN);
  const double length =
      floor (plt_mcmc_chain (run, chain, PLT_CHAIN_KEPT) / (double) batches.length);

  plt_mcmc_add_chain (
      panel, run, chain,
      (PltLineSpec){
          .n_points = batches.length,
          .x = { .first = plt_mcmc_chain (run, chain, PLT_CHAIN_BURNED) + length / 2,
                 .step = length },
          .y = plt_mcmc_samples (batches),
          .marked = plt_mcmc_n_chains (run) <= PLT_MAX_NAMED_CHAINS,
      });
}

static PltPanel *
add_mean_panel (PltFigure *figure, const PltRun *run, size_t variable, const char *title)
{
  PltPanel *panel = plt_figure_add_panel (
      figure, title, &(PltAxisSpec){ .title = _ ("Draw"), .whole_numbers = true, .shared = true },
      &(PltAxisSpec){ .title = plt_mcmc_typeset_label (run, variable), .shared = true });

  plt_panel_add_rule (panel, PLT_AXIS_Y, plt_mcmc_summary (run, variable, PLT_SUMMARY_MEAN));
  return panel;
}

static PltPanel *
add_batch_panel (PltFigure *figure, const PltRun *run, size_t variable, const PltMatrix *batches)
{
  g_autofree char *title =
      g_strdup_printf (_ ("In %zu batches"), plt_stored_along (batches, 0, PLT_COLUMN_MEAN).length);

  return add_mean_panel (figure, run, variable, title);
}

PltFigure *
plt_mcmc_means (const PltRun *run, size_t variable)
{
  const PltMatrix *running = plt_run_matrix (run, PLT_MCMC_RUNNING_MEANS);
  const PltMatrix *batches = plt_run_matrix (run, PLT_MCMC_BATCHES);
  const ptrdiff_t row = plt_detail_find (running, variable);
  const bool has_batches = plt_detail_find (batches, variable) >= 0;

  if (row < 0 || !isfinite (plt_mcmc_summary (run, variable, PLT_SUMMARY_MEAN)))
    return NULL;

  PltFigure *figure = plt_mcmc_figure_new (run, variable, _ ("Mean of %s"), 1 + has_batches);
  PltPanel *left = add_mean_panel (figure, run, variable, _ ("Running"));
  PltPanel *right = has_batches ? add_batch_panel (figure, run, variable, batches) : NULL;
  for (size_t chain = 0; chain < plt_mcmc_n_chains (run); chain++)
    {
      add_running_mean (left, run, chain, running, (size_t) row + chain);
      if (has_batches)
        add_batch_means (right, run, chain, batches, (size_t) row + chain);
    }
  plt_figure_set_note (figure, _ ("The level line is the mean of all chains."));
  return figure;
}

PltFigure *
plt_mcmc_growth (const PltRun *run, size_t variable)
{
  const PltMatrix *growth = plt_run_matrix (run, PLT_MCMC_GROWTH);
  const ptrdiff_t row = plt_detail_find (growth, variable);

  if (row < 0)
    return NULL;

  const PltStoredArray draws = plt_stored_along (growth, (size_t) row, PLT_COLUMN_DRAWS);
  const PltStoredArray sizes[] = { plt_stored_along (growth, (size_t) row, PLT_COLUMN_ESS_BULK),
                                   plt_stored_along (growth, (size_t) row, PLT_COLUMN_ESS_TAIL) };
  const double required = plt_mcmc_plan (run, PLT_PLAN_REQUIRED_ESS);
  const char *const names[] = { _ ("Bulk"), _ ("Tail") };
  PltFigure *figure = plt_mcmc_figure_new (run, variable, _ ("Effective sample size of %s"), 1);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = _ ("Draws in all"), .whole_numbers = true },
      &(PltAxisSpec){ .title = _ ("ESS"), .must_show = { 0, required } });

  for (int32_t i = 0; i < 2; i++)
    plt_panel_add_line (panel, &(PltLineSpec){ .name = names[i],
                                               .n_points = sizes[i].length,
                                               .x = plt_mcmc_samples (draws),
                                               .y = plt_mcmc_samples (sizes[i]),
                                               .colour = i,
                                               .marked = true });
  plt_panel_add_line (panel,
                      &(PltLineSpec){ .name = _ ("Needed"),
                                      .n_points = 2,
                                      .x = { .step = plt_stored_at (draws, draws.length - 1) },
                                      .y = { .first = required },
                                      .colour = PLT_COLOUR_NEUTRAL,
                                      .dashed = true });
  plt_figure_set_hint (figure, _ ("In chains that mix, it grows in proportion to the draws."));
  return figure;
}

PltFigure *
plt_mcmc_spectrum (const PltRun *run, size_t variable)
{
  const PltMatrix *spectra = plt_run_matrix (run, PLT_MCMC_SPECTRA);
  const ptrdiff_t row = plt_detail_find (spectra, variable);

  if (row < 0 || !(plt_mcmc_summary (run, variable, PLT_SUMMARY_SD) > 0))
    return NULL;

  PltFigure *figure = plt_mcmc_figure_new (run, variable, _ ("Power spectrum of %s"), 1);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = _ ("Frequency (cycles a draw)"), .logarithmic = true },
      &(PltAxisSpec){ .title = _ ("Power"), .logarithmic = true });
  for (size_t chain = 0; chain < plt_mcmc_n_chains (run); chain++)
    {
      const size_t own = (size_t) row + chain;
      const PltStoredArray frequencies = plt_stored_along (spectra, own, PLT_COLUMN_FREQUENCY);
      const PltStoredArray powers = plt_stored_along (spectra, own, PLT_COLUMN_POWER);

      plt_mcmc_add_chain (panel, run, chain,
                          (PltLineSpec){ .n_points = powers.length,
                                         .x = plt_mcmc_samples (frequencies),
                                         .y = plt_mcmc_samples (powers) });
    }
  plt_figure_set_hint (figure, _ ("A chain that has mixed is flat at the left."));
  return figure;
}

PltFigure *
plt_mcmc_burn_in (const PltRun *run, size_t unused)
{
  const PltMatrix *tried = plt_run_matrix (run, PLT_MCMC_BURN_IN);
  const double suggested = plt_record_metric (run->record, "suggested_burn_in");

  if (tried == NULL || isnan (suggested))
    return NULL;

  const PltStoredArray fractions = plt_stored_down (tried, PLT_COLUMN_FRACTION);
  const PltStoredArray sizes = plt_stored_down (tried, PLT_COLUMN_ESS_BULK);
  const bool is_from_curve = isnan (plt_mcmc_plan (run, PLT_PLAN_NESTED)); /* In release 0.1.0. */
  PltFigure *figure = plt_figure_new (_ ("Effective sample size against burn-in"), 1);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = _ ("Burn-in (fraction of each chain)") },
      &(PltAxisSpec){ .title = _ ("Least bulk ESS"), .must_show = { 0, 1 } });

  plt_panel_add_line (panel, &(PltLineSpec){ .name = _ ("Worst variable"),
                                             .n_points = sizes.length,
                                             .x = plt_mcmc_samples (fractions),
                                             .y = plt_mcmc_samples (sizes),
                                             .marked = true });
  plt_panel_add_rule (panel, PLT_AXIS_X, suggested);
  plt_figure_set_note (
      figure,
      is_from_curve ? _ (
          "The line marks the suggested burn-in: the least that comes within 10 % of the best.")
      : suggested > 0
          ? _ ("The line marks the suggested burn-in: a little beyond the last transient.")
          : _ ("No transient was found at the start, so no burn-in is suggested."));
  return figure;
}
