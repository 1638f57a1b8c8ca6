#include "base/format.h"
#include "figures/mcmc/figures.h"

#define NOISE_SDS 1.96
#define MAX_MERGED_BINS 7

size_t
plt_mcmc_n_variables (const PltRun *run)
{
  const PltMatrix *findings = plt_run_matrix (run, PLT_MCMC_FINDINGS);

  return findings != NULL ? findings->n_rows : 0;
}

size_t
plt_mcmc_n_chains (const PltRun *run)
{
  return plt_run_matrix (run, PLT_MCMC_CHAINS)->n_rows;
}

const char *
plt_mcmc_label (const PltRun *run, size_t variable)
{
  return plt_matrix_label (plt_run_matrix (run, PLT_MCMC_FINDINGS), variable);
}

PltInterval
plt_mcmc_kept_lengths (const PltRun *run)
{
  PltInterval lengths = { INFINITY, 0 };

  for (size_t chain = 0; chain < plt_mcmc_n_chains (run); chain++)
    {
      lengths.low = fmin (lengths.low, plt_mcmc_chain (run, chain, PLT_CHAIN_KEPT));
      lengths.high = fmax (lengths.high, plt_mcmc_chain (run, chain, PLT_CHAIN_KEPT));
    }
  return lengths;
}

char *
plt_mcmc_chain_name (const PltRun *run, size_t chain)
{
  if (plt_mcmc_n_chains (run) > PLT_MAX_NAMED_CHAINS)
    return NULL;
  if (plt_mcmc_plan (run, PLT_PLAN_NESTED) == 1)
    return g_strdup_printf (_ ("Run %zu"), (size_t) plt_mcmc_chain (run, chain, PLT_CHAIN_NUMBER));
  return g_strdup_printf (plt_mcmc_plan (run, PLT_PLAN_ENSEMBLE) != 0 ? _ ("Walker %zu")
                                                                      : _ ("Chain %zu"),
                          (size_t) plt_mcmc_chain (run, chain, PLT_CHAIN_NUMBER));
}

int32_t
plt_mcmc_chain_colour (const PltRun *run, size_t chain)
{
  if (plt_mcmc_n_chains (run) > PLT_MAX_NAMED_CHAINS)
    return 0;
  return (int32_t) plt_mcmc_chain (run, chain, PLT_CHAIN_NUMBER) - 1;
}

void
plt_mcmc_add_chain (PltPanel *panel, const PltRun *run, size_t chain, PltLineSpec line)
{
  g_autofree char *name = plt_mcmc_chain_name (run, chain);

  line.name = name;
  line.colour = plt_mcmc_chain_colour (run, chain);
  line.faint = name == NULL;
  plt_panel_add_line (panel, &line);
}

PltFigure *
plt_mcmc_figure_new (const PltRun *run, size_t variable, const char *format, size_t n_columns)
{
  g_autofree char *title = g_strdup_printf (format, plt_mcmc_label (run, variable));

  return plt_figure_new (title, n_columns);
}

void
plt_mcmc_set_note (PltFigure *figure, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *note = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  plt_figure_set_note (figure, note);
}

PltPanel *
plt_mcmc_add_lag_panel (PltFigure *figure, const PltRun *run)
{
  const double noise = fmin (NOISE_SDS / sqrt (plt_mcmc_kept_lengths (run).low), 1);
  const size_t step = (size_t) plt_mcmc_plan (run, PLT_PLAN_LAG_STEP);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL,
      &(PltAxisSpec){ .title = _ ("Lag"),
                      .whole_numbers = true,
                      .must_show = { 0, plt_mcmc_plan (run, PLT_PLAN_MAX_LAG) } },
      &(PltAxisSpec){ .title = _ ("Autocorrelation"), .must_show = { -noise, 1 } });

  plt_panel_add_span (panel, PLT_AXIS_Y, -noise, noise, _ ("Noise (95 %)"));
  plt_panel_add_rule (panel, PLT_AXIS_Y, 0);
  if (step > 1)
    plt_mcmc_set_note (figure, _ ("Thinned to one lag in %zu."), step);
  return panel;
}

size_t
plt_mcmc_bins_to_merge (size_t n_stored, double n_wanted)
{
  size_t n_merged = 1;

  for (size_t n = 2; n <= MAX_MERGED_BINS && (double) n_stored > n_wanted * (double) n_merged; n++)
    if (n_stored % n == 0)
      n_merged = n;
  return n_merged;
}

void
plt_mcmc_add_marginal (PltPanel *panel, PltMarginal marginal, double n_draws,
                       PltHistogramSpec looks)
{
  const size_t n_bins = marginal.shares.length;
  const size_t n_merged = plt_mcmc_bins_to_merge (n_bins, 1.5 * sqrt (n_draws));
  const double width =
      (marginal.range.high - marginal.range.low) / (double) n_bins * (double) n_merged;
  g_autofree double *density = g_new0 (double, n_bins);

  for (size_t bin = 0; bin < n_bins; bin++)
    density[bin / n_merged] += plt_stored_at (marginal.shares, bin) / width;
  looks.n_bins = n_bins / n_merged;
  looks.low = marginal.range.low;
  looks.high = marginal.range.high;
  looks.height = (PltSamples){ .values = density, .stride = 1 };
  plt_panel_add_histogram (panel, &looks);
}
