/* One variable along its chains: its trace and its autocorrelation. */
#include "figures/mcmc/figures.h"

/* An autocorrelation that is made for its figure skips lags to stay within this much work. */
#define MAX_PRODUCTS ((size_t) 50 * 1000 * 1000)
#define MIN_LAGS 50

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
  if (variable >= plt_mcmc_n_variables (run) || plt_mcmc_is_nested (run))
    return NULL;

  const size_t bucket = (size_t) plt_mcmc_plan (run, PLT_PLAN_BUCKET);
  PltFigure *figure = plt_mcmc_figure_new (run, variable, _ ("Trace of %s"), 1);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = _ ("Draw"), .whole_numbers = true },
      &(PltAxisSpec){ .title = plt_mcmc_typeset_label (run, variable) });
  double n_burned = 0;

  for (size_t chain = 0; chain < plt_mcmc_n_chains (run); chain++)
    {
      add_trace (panel, run, variable, chain);
      n_burned = fmax (n_burned, plt_mcmc_chain (run, chain, PLT_CHAIN_BURNED));
    }
  plt_panel_add_draggable_span (panel, 0, n_burned, n_burned > 0 ? _ ("Burn-in") : NULL);
  if (bucket > 1)
    plt_mcmc_set_note (figure, _ ("Thinned to the extremes of every %zu draws."), bucket);
  return figure;
}

static void
add_autocorrelation (PltFigure *figure, PltPanel *panel, const PltRun *run, size_t chain,
                     const double *by_lag, size_t n_lags, double step)
{
  if (isnan (by_lag[0]))
    plt_figure_set_note (figure, _ ("A chain that is constant or not finite has none."));
  plt_mcmc_add_chain (panel, run, chain,
                      (PltLineSpec){ .n_points = n_lags,
                                     .x = { .step = step },
                                     .y = { .values = by_lag, .stride = 1 } });
}

double *
plt_mcmc_mean_autocorrelation (const PltRun *run, size_t variable, size_t step, size_t n_points)
{
  const PltMatrix *acf = plt_run_matrix (run, PLT_MCMC_ACF);
  const size_t n_chains = plt_mcmc_n_chains (run), first_row = variable * n_chains;
  double *mean = g_new0 (double, n_points);

  for (size_t i = 0; i < n_points; i++)
    {
      double n_known = 0;

      for (size_t row = first_row; row < first_row + n_chains; row++)
        if (!isnan (plt_matrix_row (acf, row)[i * step]))
          {
            mean[i] += plt_matrix_row (acf, row)[i * step];
            n_known++;
          }
      mean[i] /= n_known;
    }
  return mean;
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
    add_autocorrelation (figure, panel, run, chain,
                         plt_matrix_row (acf, variable * n_chains + chain), acf->n_columns,
                         plt_mcmc_plan (run, PLT_PLAN_LAG_STEP));
  if (n_chains > PLT_MAX_NAMED_CHAINS)
    {
      g_autofree double *mean = plt_mcmc_mean_autocorrelation (run, variable, 1, acf->n_columns);

      plt_panel_add_line (panel,
                          &(PltLineSpec){ .name = _ ("Mean"),
                                          .n_points = acf->n_columns,
                                          .x = { .step = plt_mcmc_plan (run, PLT_PLAN_LAG_STEP) },
                                          .y = { .values = mean, .stride = 1 },
                                          .colour = 1 });
    }
  return figure;
}

/* Fills @n_lags of @by_lag, @step apart, with the autocorrelation of the weighted deviations from
 * their mean, on which the ESS of weighted draws rests too. Changes @values into those. */
static void
autocorrelate_weighted (const PltKeptDraws *draws, size_t chain, double *values, size_t step,
                        size_t n_lags, double *by_lag)
{
  const size_t first = draws->starts[chain], end = draws->starts[chain + 1];
  const double origin = values[first];
  double sum = 0, weight = 0;

  for (size_t i = first; i < end; i++)
    {
      sum += plt_kept_draws_weight (draws, i) * (values[i] - origin);
      weight += plt_kept_draws_weight (draws, i);
    }
  for (size_t i = first; i < end; i++)
    values[i] = plt_kept_draws_weight (draws, i) * (values[i] - origin - sum / weight);
  for (size_t lag = 0; lag < n_lags; lag++)
    {
      double products = first + lag * step < end ? 0 : NAN;

      for (size_t i = first; i + lag * step < end; i++)
        products += values[i] * values[i + lag * step];
      by_lag[lag] = products;
    }
  for (size_t lag = n_lags; lag-- > 0;)
    by_lag[lag] /= by_lag[0];
}

static PltFigure *
draw_weighted_autocorrelation (const PltKeptDraws *draws, size_t variable)
{
  const PltRun *run = draws->run;
  const size_t max_lag = (size_t) plt_mcmc_plan (run, PLT_PLAN_MAX_LAG);
  const size_t step = max_lag / MAX (MAX_PRODUCTS / draws->n_draws, MIN_LAGS) + 1;
  const size_t n_lags = max_lag / step + 1;
  g_autofree double *values = plt_kept_draws_read (draws, variable, NULL);
  g_autofree double *by_lag = g_new (double, n_lags);
  PltFigure *figure = plt_mcmc_figure_new (run, variable, _ ("Autocorrelation of %s"), 1);
  PltPanel *panel = plt_mcmc_add_lag_panel (figure, run);

  plt_figure_set_note (figure, _ ("Of the weighted deviations from the mean."));
  if (step > 1)
    plt_mcmc_set_note (figure, _ ("Of the weighted deviations from the mean, at one lag in %zu."),
                       step);
  for (size_t chain = 0; chain < draws->n_chains; chain++)
    {
      autocorrelate_weighted (draws, chain, values, step, n_lags, by_lag);
      add_autocorrelation (figure, panel, run, chain, by_lag, n_lags, (double) step);
    }
  return figure;
}

/* A sample is no longer a chain, so weighted chains have none unless their traces are whole. */
PltFigure *
plt_mcmc_picked_autocorrelation (const PltSelection *selection)
{
  const PltRun *run = selection->run;
  const size_t variable = plt_selection_first (selection, 0);

  if (variable >= plt_mcmc_n_variables (run) || !plt_mcmc_is_weighted (run))
    return plt_mcmc_autocorrelation (run, variable);

  g_autoptr (PltKeptDraws) draws = plt_kept_draws_new (run);
  if (draws == NULL || draws->is_sample || plt_mcmc_is_nested (run))
    return NULL;
  return draw_weighted_autocorrelation (draws, variable);
}
