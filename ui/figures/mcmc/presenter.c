/* How an MCMC run is shown: its figures, and which of them go with what is picked. */
#include "figures/mcmc/controls.h"
#include "figures/mcmc/figures.h"

static const PltFigureSpec figures[] = {
  { .key = "trace",
    .label = N_ ("Trace"),
    .per_item = true,
    .build = plt_mcmc_trace,
    .dragged_param = "burn-in" },
  { .key = "autocorrelation",
    .label = N_ ("Autocorrelation"),
    .per_item = true,
    .build = plt_mcmc_autocorrelation,
    .build_picked = plt_mcmc_picked_autocorrelation },
  { .key = "density",
    .label = N_ ("Density"),
    .per_item = true,
    .build = plt_mcmc_density,
    .build_picked = plt_mcmc_picked_density },
  { .key = "ranks",
    .label = N_ ("Ranks"),
    .per_item = true,
    .build = plt_mcmc_ranks,
    .build_picked = plt_mcmc_picked_ranks },
  { .key = "means",
    .label = N_ ("Running and batched means"),
    .per_item = true,
    .build = plt_mcmc_means },
  { .key = "ess", .label = N_ ("ESS against draws"), .per_item = true, .build = plt_mcmc_growth },
  { .key = "spectrum",
    .label = N_ ("Power spectrum"),
    .per_item = true,
    .build = plt_mcmc_spectrum },
  { .key = "autocorrelations",
    .label = N_ ("All autocorrelations"),
    .build = plt_mcmc_all_autocorrelations },
  { .key = "intervals",
    .label = N_ ("Intervals"),
    .build = plt_mcmc_intervals,
    .count_steps = plt_mcmc_count_interval_pages,
    .build_step = plt_mcmc_interval_page,
    .follow = plt_mcmc_follow_interval },
  { .key = "burn-in", .label = N_ ("Burn-in"), .build = plt_mcmc_burn_in, .compared = true },
  { .key = "correlation",
    .label = N_ ("Correlations"),
    .build = plt_mcmc_correlation,
    .follow = plt_mcmc_follow_correlation },
  { .key = "corner",
    .label = N_ ("Corner plot"),
    .build = plt_mcmc_corner,
    .build_picked = plt_mcmc_picked_corner },
  { NULL },
};

static const PltFigureSpec comparisons[] = {
  { .key = "posterior", .label = N_ ("Posteriors"), .per_item = true, .build = plt_mcmc_posterior },
  { .key = "loo", .label = N_ ("Leave-one-out"), .build_jointly = plt_mcmc_draw_loo },
  { NULL },
};

/* Returns: @selection without its first variable. */
static PltSelection
after_first (const PltSelection *selection)
{
  PltSelection rest = *selection;

  plt_picks_remove (&rest.picks[0], plt_selection_first (selection, 0));
  return rest;
}

static PltFigure *
build_second_trace (const PltSelection *selection)
{
  const PltPicks *picks = &selection->picks[0];

  return picks->n_items > 1 ? plt_mcmc_trace (selection->run, picks->items[1]) : NULL;
}

static PltFigure *
build_second_density (const PltSelection *selection)
{
  const PltSelection rest = after_first (selection);

  return rest.picks[0].n_items > 0 ? plt_mcmc_picked_density (&rest) : NULL;
}

static const PltFigureSpec explored[] = {
  { .key = "joint", .label = N_ ("Joint plot"), .build_picked = plt_mcmc_picked_pair },
  { .key = "second-trace",
    .label = N_ ("Second trace"),
    .build_picked = build_second_trace,
    .dragged_param = "burn-in" },
  { .key = "second-density", .label = N_ ("Second density"), .build_picked = build_second_density },
  { NULL },
};

static PltArrangement
arrange_pair (bool is_nested)
{
  return (
      PltArrangement){ .bands = { { .panes = { { "joint" } }, .share = 4 },
                                  { .panes = { { is_nested ? "density" : "trace" },
                                               { is_nested ? "second-density" : "second-trace" } },
                                    .share = 3 } },
                       .in_columns = true };
}

static PltArrangement
arrange_chains (const PltRun *run)
{
  const bool has_variables = plt_mcmc_n_variables (run) > 0;
  const bool lacks_lags =
      has_variables && plt_mcmc_is_weighted (run) && plt_mcmc_plan (run, PLT_PLAN_BUCKET) > 1;
  const bool lacks_ranks = has_variables && plt_mcmc_n_chains (run) == 1;

  if (!plt_status_is_over (run->record->status) && !lacks_lags)
    return (PltArrangement){ .bands = { { .panes = { { "autocorrelation" } }, .share = 6 },
                                        { .panes = { { "trace" }, { "density" } }, .share = 5 } } };
  if (lacks_lags && lacks_ranks)
    return (PltArrangement){ .bands = { { .panes = { { "trace" } } },
                                        { .panes = { { "density" }, { "means" } } } } };
  return (PltArrangement){
    .bands = { { .panes = { { "trace" }, { lacks_lags ? "means" : "autocorrelation" } } },
               { .panes = { { "density" }, { lacks_ranks ? "means" : "ranks" } } } }
  };
}

static PltArrangement
arrange (const PltSelection *selection)
{
  const PltRun *run = selection->run;
  const size_t n_picked = selection->picks[0].n_items;
  const bool is_nested = n_picked > 0 && plt_mcmc_is_nested (run);

  if (n_picked > 2)
    return (PltArrangement){ .bands = { { .panes = { { "corner" } } } } };
  if (n_picked == 2)
    return arrange_pair (is_nested);
  if (is_nested)
    return (PltArrangement){ .bands = { { .panes = { { "density" }, { "ranks" } } },
                                        { .panes = { { "intervals" }, { "correlation" } } } } };
  return arrange_chains (run);
}

const PltPresenter plt_mcmc_presenter = { .figures = figures,
                                          .explored = explored,
                                          .comparisons = comparisons,
                                          .controls = plt_mcmc_controls,
                                          .lists = { &plt_mcmc_variables },
                                          .arrange = arrange };
