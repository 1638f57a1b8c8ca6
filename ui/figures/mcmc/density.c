/* One variable's histogram, chain against chain. */
#include "base/format.h"
#include "figures/mcmc/figures.h"
#include "figures/mcmc/kept-draws.h"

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
  const PltInterval hdi = { plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_LOW),
                            plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_HIGH) };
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
  if (hdi.low < hdi.high)
    plt_panel_add_span (panel, PLT_AXIS_X, hdi.low, hdi.high, _ ("90 % HDI"));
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
  plt_kept_draws_explain (draws, plt_kept_draws_have_nan (draws, values), note);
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
  const PltMatrix *pooled = plt_run_matrix (run, PLT_MCMC_POOLED);
  const ptrdiff_t row = plt_detail_find (pooled, variable);
  const PltMarginal marginal = row >= 0 ? plt_detail_marginal (pooled, (size_t) row)
                                        : plt_mcmc_stored_marginal (run, variable);

  if (marginal.shares.length == 0)
    return NULL;

  PltFigure *figure = plt_figure_new (NULL, 1);
  /* Other runs are laid over it, so its axis has no limits. */
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = plt_mcmc_typeset_label (run, variable) },
      &(PltAxisSpec){ .title = _ ("Density") });

  add_marginal (panel, marginal, count_telling (run, variable, plt_mcmc_count_kept (run)),
                (PltHistogramSpec){ 0 });
  return figure;
}
