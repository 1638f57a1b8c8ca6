/* One variable's smooth density, and its histogram chain against chain. */
#include "base/format.h"
#include "figures/mcmc/figures.h"
#include "mcmc/intervals.h"

#define MIN_NOTED_SHARE 1e-9
#define MAX_MERGED_BINS 7

/* Bins are chosen for no more than this many draws to each independent one. */
#define DRAWS_PER_INDEPENDENT 32

/* A sample with fewer draws of each chain shows the chains as one. */
#define MIN_SAMPLED_PER_CHAIN 50

typedef struct
{
  PltMarginal pooled, by_chain[PLT_MAX_NAMED_CHAINS];
  size_t n_chains; /* 0 to show them as one. */
  double n_draws;  /* Of all chains. */
} Histograms;

/* Returns: how many neighbouring bins to show as one, so that @n_stored become about @n_wanted or
 * fewer. It divides @n_stored. */
static size_t
count_bins_to_merge (size_t n_stored, double n_wanted)
{
  size_t n_merged = 1;

  for (size_t n = 2; n <= MAX_MERGED_BINS && (double) n_stored > n_wanted * (double) n_merged; n++)
    if (n_stored % n == 0)
      n_merged = n;
  return n_merged;
}

/* Adds the density of @marginal, whose histogram is of @n_draws. @looks gives name and colour. */
static void
add_marginal (PltPanel *panel, PltMarginal marginal, double n_draws, PltHistogramSpec looks)
{
  const size_t n_bins = marginal.shares.length;
  const size_t n_merged = count_bins_to_merge (n_bins, 1.5 * sqrt (n_draws));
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

static void
add_bars (PltPanel *panel, const PltCurve *curve, const char *name, int32_t colour)
{
  const size_t n_bins = (size_t) (curve->support.high - curve->support.low);
  g_autofree double *heights = g_new0 (double, n_bins);

  for (size_t i = 0; i < curve->n_points; i++)
    heights[(size_t) (curve->x[i] - curve->support.low)] = curve->density[i];
  plt_panel_add_histogram (panel, &(PltHistogramSpec){ name,
                                                       n_bins,
                                                       curve->support.low,
                                                       curve->support.high,
                                                       { .values = heights, .stride = 1 },
                                                       colour });
}

void
plt_mcmc_add_curve (PltPanel *panel, const PltCurve *curve, PltInterval range, const char *name,
                    int32_t colour)
{
  size_t first = 0, end = curve->n_points;

  while (first < end && curve->x[first] < range.low)
    first++;
  while (end > first && curve->x[end - 1] > range.high)
    end--;
  if (curve->is_bars)
    add_bars (panel, curve, name, colour);
  else
    plt_panel_add_line (panel,
                        &(PltLineSpec){ .name = name,
                                        .n_points = end - first,
                                        .x = { .values = curve->x + first, .stride = 1 },
                                        .y = { .values = curve->density + first, .stride = 1 },
                                        .colour = colour });
}

static PltCurve *
make_curve (const PltRun *run, size_t variable)
{
  g_autoptr (PltKeptDraws) draws = plt_kept_draws_new (run);

  return plt_posterior_curve (run, draws, variable);
}

/* The run's widest, or the summary's in a run that has no others. */
static void
add_interval (PltPanel *panel, const PltRun *run, size_t variable)
{
  const char *const formats[] = {
    [PLT_INTERVAL_HDI] = _ ("%s HDI"),
    [PLT_INTERVAL_EQUAL_TAILS] = _ ("%s interval"),
    [PLT_INTERVAL_UPPER_LIMIT] = _ ("%s upper limit"),
    [PLT_INTERVAL_LOWER_LIMIT] = _ ("%s lower limit"),
  };
  PltCredibleInterval interval = plt_mcmc_interval (run, variable, plt_mcmc_masses (run).n - 1);

  if (isnan (interval.mass))
    interval = (PltCredibleInterval){ 0.9,
                                      PLT_INTERVAL_HDI,
                                      { plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_LOW),
                                        plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_HIGH) } };
  if (interval.kind < G_N_ELEMENTS (formats) && interval.ends.low < interval.ends.high)
    {
      g_autofree char *name =
          g_strdup_printf (formats[interval.kind], plt_mass_name (interval.mass).text);

      plt_panel_add_span (panel, PLT_AXIS_X, interval.ends.low, interval.ends.high, name);
    }
}

static double
count_telling (const PltRun *run, size_t variable, double n_draws)
{
  return fmin (n_draws, DRAWS_PER_INDEPENDENT * plt_mcmc_count_independent (run, variable));
}

static PltFigure *
new_figure (const PltRun *run, size_t variable)
{
  return plt_mcmc_figure_new (run, variable, _ ("Density of %s"), 1);
}

static PltFigure *
draw_density (const PltRun *run, size_t variable, const Histograms *histograms, GString *note)
{
  g_autoptr (PltCurve) curve = make_curve (run, variable);
  const double n_draws = count_telling (run, variable, histograms->n_draws);
  PltFigure *figure = new_figure (run, variable);
  const PltAxisSpec axis = plt_mcmc_value_axis (run, variable);
  PltPanel *panel =
      plt_figure_add_panel (figure, NULL, &axis, &(PltAxisSpec){ .title = _ ("Density") });
  double outside = 1;

  if (histograms->n_chains == 0)
    add_marginal (panel, histograms->pooled, n_draws,
                  (PltHistogramSpec){ .name = _ ("All chains") });
  for (size_t chain = 0; chain < histograms->n_chains; chain++)
    {
      g_autofree char *name = plt_mcmc_chain_name (run, chain);

      add_marginal (
          panel, histograms->by_chain[chain], n_draws / (double) histograms->n_chains,
          (PltHistogramSpec){ .name = name, .colour = plt_mcmc_chain_colour (run, chain) });
    }
  if (curve != NULL && !curve->is_bars)
    plt_mcmc_add_curve (panel, curve, histograms->pooled.range, _ ("Smoothed"), PLT_COLOUR_NEUTRAL);
  add_interval (panel, run, variable);
  for (size_t bin = 0; bin < histograms->pooled.shares.length; bin++)
    outside -= plt_stored_at (histograms->pooled.shares, bin);
  if (outside > (plt_mcmc_is_nested (run) ? PLT_NEGLIGIBLE_SHARE : MIN_NOTED_SHARE))
    plt_mcmc_add_sentence (note, _ ("%s %% of the draws lie further out."),
                           plt_format_rounded (100 * outside, 2).text);
  plt_figure_set_note (figure, note->str);
  return figure;
}

static size_t
count_named_chains (const PltRun *run)
{
  return plt_mcmc_n_chains (run) <= PLT_MAX_NAMED_CHAINS ? plt_mcmc_n_chains (run) : 0;
}

PltFigure *
plt_mcmc_density (const PltRun *run, size_t variable)
{
  const PltMatrix *pooled = plt_run_matrix (run, PLT_MCMC_POOLED);
  const ptrdiff_t row = plt_detail_find (pooled, variable);

  if (row < 0)
    return NULL;

  g_autoptr (GString) note = g_string_new (NULL);
  Histograms histograms = { .pooled = plt_detail_marginal (pooled, (size_t) row),
                            .n_chains = count_named_chains (run),
                            .n_draws = plt_mcmc_count_kept (run) };
  for (size_t chain = 0; chain < histograms.n_chains; chain++)
    histograms.by_chain[chain] = plt_detail_marginal (plt_run_matrix (run, PLT_MCMC_DENSITIES),
                                                      (size_t) row * histograms.n_chains + chain);
  return draw_density (run, variable, &histograms, note);
}

static PltFigure *
derive_density (const PltKeptDraws *draws, size_t variable)
{
  const PltRun *run = draws->run;
  const bool is_sparse =
      draws->is_sample && draws->n_draws < MIN_SAMPLED_PER_CHAIN * draws->n_chains;
  PltInterval range;
  g_autofree double *values = plt_kept_draws_read (draws, variable, &range);
  g_autoptr (GString) note = g_string_new (NULL);
  double pooled[PLT_N_BINS], by_chain[PLT_MAX_NAMED_CHAINS][PLT_N_BINS];
  Histograms histograms = { .pooled = { range, { pooled, PLT_N_BINS, 1 } },
                            .n_chains = is_sparse ? 0 : count_named_chains (run),
                            .n_draws = (double) draws->n_draws };

  if (!isfinite (range.high - range.low))
    return plt_mcmc_lacking_range (new_figure (run, variable), run, variable);
  plt_kept_draws_count (draws, values, 0, draws->n_chains, range, PLT_N_BINS, pooled);
  for (size_t chain = 0; chain < histograms.n_chains; chain++)
    {
      plt_kept_draws_count (draws, values, chain, chain + 1, range, PLT_N_BINS, by_chain[chain]);
      histograms.by_chain[chain] = (PltMarginal){ range, { by_chain[chain], PLT_N_BINS, 1 } };
    }
  plt_mcmc_explain_draws (draws, plt_kept_draws_have_nan (draws, values), note);
  return draw_density (run, variable, &histograms, note);
}

PltFigure *
plt_mcmc_picked_density (const PltSelection *selection)
{
  const PltRun *run = selection->run;
  const size_t variable = plt_selection_first (selection, 0);
  PltFigure *stored = plt_mcmc_density (run, variable);

  if (stored != NULL || variable >= plt_mcmc_n_variables (run))
    return stored;

  g_autoptr (PltKeptDraws) draws = plt_kept_draws_new (run);
  return draws != NULL ? derive_density (draws, variable)
                       : plt_mcmc_lacking_draws (new_figure (run, variable), run);
}

PltFigure *
plt_mcmc_posterior (const PltRun *run, size_t variable)
{
  if (variable >= plt_mcmc_n_variables (run))
    return NULL;

  const PltMarginal marginal = plt_mcmc_stored_marginal (run, variable);
  g_autoptr (PltCurve) curve = make_curve (run, variable);
  if (curve == NULL && marginal.shares.length == 0)
    return NULL;

  PltFigure *figure = plt_figure_new (NULL, 1);
  /* Other runs are laid over it, so its axis has no limits. */
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = plt_mcmc_typeset_label (run, variable) },
      &(PltAxisSpec){ .title = _ ("Density") });

  if (curve != NULL)
    plt_mcmc_add_curve (panel, curve, plt_curve_range (curve, PLT_NEGLIGIBLE_SHARE), NULL, 0);
  else
    add_marginal (panel, marginal, 1, (PltHistogramSpec){ 0 });
  return figure;
}
