#include "figures/mcmc/figures.h"

#include "base/format.h"
#include "mcmc/tex-labels.h"
#include "plot/math-text.h"

#define NOISE_SDS 1.96

const char *
plt_mcmc_typeset_label (const PltRun *run, size_t variable)
{
  g_autofree char *formula = plt_math_from_tex (plt_mcmc_tex (run, variable));

  return formula != NULL ? g_intern_string (formula) : plt_mcmc_label (run, variable);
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

/* Returns: how many bins at one end hold a negligible share, less one that is kept as a margin. */
static double
count_negligible_bins (PltStoredArray shares, bool from_top)
{
  double sum = 0;

  for (size_t n = 0; n < shares.length; n++)
    {
      sum += plt_stored_at (shares, from_top ? shares.length - 1 - n : n);
      if (sum > PLT_NEGLIGIBLE_SHARE)
        return (double) n - 1;
    }
  return 0;
}

PltAxisSpec
plt_mcmc_value_axis (const PltRun *run, size_t variable)
{
  const PltMarginal marginal = plt_mcmc_stored_marginal (run, variable);
  const double width = (marginal.range.high - marginal.range.low) / (double) marginal.shares.length;
  PltAxisSpec axis = { .title = plt_mcmc_typeset_label (run, variable) };

  if (plt_mcmc_is_nested (run) && isnormal (width))
    {
      axis.limits[0] = marginal.range.low + width * count_negligible_bins (marginal.shares, false);
      axis.limits[1] = marginal.range.high - width * count_negligible_bins (marginal.shares, true);
    }
  return axis;
}

char *
plt_mcmc_chain_name (const PltRun *run, size_t chain)
{
  if (plt_mcmc_n_chains (run) > PLT_MAX_NAMED_CHAINS)
    return NULL;
  if (plt_mcmc_is_nested (run))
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
  g_autofree char *title = g_strdup_printf (format, plt_mcmc_typeset_label (run, variable));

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

void
plt_mcmc_add_sentence (GString *note, const char *format, ...)
{
  va_list arguments;

  if (note->len > 0)
    g_string_append_c (note, ' ');
  va_start (arguments, format);
  g_string_append_vprintf (note, format, arguments);
  va_end (arguments);
}

PltFigure *
plt_mcmc_lacking_draws (PltFigure *figure, const PltRun *run)
{
  if (plt_status_is_over (run->record->status))
    plt_figure_set_note (
        figure,
        _ ("This run did not keep the draws that this plot needs. Run it again to get it."));
  else
    g_clear_pointer (&figure, plt_figure_free);
  return figure;
}

PltFigure *
plt_mcmc_lacking_range (PltFigure *figure, const PltRun *run, size_t variable)
{
  plt_mcmc_set_note (figure, _ ("%s has no finite draws to plot."),
                     plt_mcmc_typeset_label (run, variable));
  return figure;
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

void
plt_mcmc_explain_draws (const PltKeptDraws *draws, bool has_nan, GString *note)
{
  const double n_kept = plt_mcmc_count_kept (draws->run);
  const PltNumberText n_shown = plt_format_count (draws->n_draws);

  if (draws->is_sample && plt_mcmc_is_weighted (draws->run))
    plt_mcmc_add_sentence (note, _ ("Thinned to %s draws, by their weights."), n_shown.text);
  else if (draws->is_sample && (double) draws->n_draws < n_kept)
    plt_mcmc_add_sentence (note, _ ("Thinned to %s of %s draws."), n_shown.text,
                           plt_format_whole (n_kept).text);
  if (has_nan)
    plt_mcmc_add_sentence (note, "%s", _ ("Draws that are NaN are left out."));
}
