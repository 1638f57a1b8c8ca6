/* Variables in pairs: the correlation matrix and the corner plot. */
#include "figures/mcmc/figures.h"
#include "mcmc/regions.h"

/* With fewer draws than this to a cell, a region would be specks of noise. */
#define DRAWS_PER_CELL 4

#define AXIS_MARGIN 0.05

PltFigure *
plt_mcmc_correlation (const PltRun *run, size_t unused)
{
  const PltMatrix *correlation = plt_run_matrix (run, PLT_MCMC_CORRELATION);

  if (correlation == NULL)
    return NULL;

  const size_t n = correlation->n_rows;
  g_autofree const char **labels = g_new0 (const char *, n + 1);
  g_autofree double *values = g_new (double, n *n);
  for (size_t row = 0; row < n; row++)
    {
      const PltStoredArray r = plt_stored_along (correlation, row, PLT_COLUMN_R);

      labels[row] = plt_mcmc_label (run, plt_detail_variable (correlation, row));
      for (size_t i = 0; i < n; i++)
        values[row * n + i] = plt_stored_at (r, i);
    }

  const PltAxisSpec axis = { .labels = labels };
  PltFigure *figure = plt_figure_new (_ ("Correlations"), 1);
  PltPanel *panel = plt_figure_add_panel (figure, NULL, &axis, &axis);
  plt_panel_add_heat_map (panel, &(PltHeatMapSpec){ .name = _ ("Pearson’s r"),
                                                    .n_rows = n,
                                                    .n_columns = n,
                                                    .values = values,
                                                    .shows_values = true,
                                                    .range = { -1, 1 } });
  plt_panel_keep_aspect (panel);
  return figure;
}

typedef struct
{
  const PltRun *run;
  const PltMatrix *marginals;
  PltFigure *figure;
  double n_draws;
  size_t n_stored; /* Bins along each axis of a pair's histogram. */
  size_t n_merged; /* How many of those are shown as one. */
} Corner;

static PltAxisSpec
axis_of (const Corner *corner, size_t place)
{
  const PltInterval range = plt_detail_marginal (corner->marginals, place).range;
  const double margin = AXIS_MARGIN * (range.high - range.low);

  return (PltAxisSpec){ .title = plt_mcmc_label (corner->run,
                                                 plt_detail_variable (corner->marginals, place)),
                        .must_show = { range.low - margin, range.high + margin },
                        .shared = true };
}

static void
add_regions (PltPanel *panel, const Corner *corner, PltPair pair)
{
  const PltStoredArray cells = plt_stored_along (plt_run_matrix (corner->run, PLT_MCMC_PAIRS),
                                                 plt_n_pairs (pair.y) + pair.x, PLT_COLUMN_SHARE);
  const PltInterval x = plt_detail_marginal (corner->marginals, pair.x).range;
  const PltInterval y = plt_detail_marginal (corner->marginals, pair.y).range;
  const char *const names[PLT_N_REGIONS] = { _ ("68 %"), _ ("90 %"), _ ("99 %") };
  const size_t n_stored = corner->n_stored, n_bins = n_stored / corner->n_merged;
  g_autofree double *shares = g_new0 (double, n_bins *n_bins);
  double levels[PLT_N_REGIONS];

  for (size_t i = 0; i < n_stored * n_stored; i++)
    shares[i / n_stored / corner->n_merged * n_bins + i % n_stored / corner->n_merged] +=
        plt_stored_at (cells, i);
  for (size_t i = 0; i < PLT_N_REGIONS; i++)
    levels[i] = plt_region_outline (shares, n_bins * n_bins, plt_region_masses[i]);
  plt_panel_add_regions (panel, &(PltRegionsSpec){ .n_rows = n_bins,
                                                   .n_columns = n_bins,
                                                   .density = shares,
                                                   .x = { x.low, x.high },
                                                   .y = { y.low, y.high },
                                                   .n_levels = PLT_N_REGIONS,
                                                   .levels = levels,
                                                   .names = names });
}

static void
add_pair (const Corner *corner, PltPair pair)
{
  const PltMatrix *divergences = plt_run_matrix (corner->run, PLT_MCMC_DIVERGENCES);
  const PltAxisSpec x = axis_of (corner, pair.x), y = axis_of (corner, pair.y);
  PltPanel *panel = plt_figure_add_panel (corner->figure, NULL, &x, &y);

  add_regions (panel, corner, pair);
  if (divergences == NULL || divergences->n_rows == 0)
    return;

  const PltStoredArray first = plt_stored_along (divergences, 0, PLT_COLUMN_VALUE);
  if (pair.y < first.length)
    plt_panel_add_points (panel, &(PltLineSpec){
                                     .name = _ ("Divergences"),
                                     .n_points = divergences->n_rows,
                                     .x = { .values = first.values + pair.x * first.stride,
                                            .stride = divergences->n_columns },
                                     .y = { .values = first.values + pair.y * first.stride,
                                            .stride = divergences->n_columns },
                                     .colour = PLT_COLOUR_ALERT,
                                 });
}

static void
add_diagonal (const Corner *corner, size_t place)
{
  const PltAxisSpec x = axis_of (corner, place);

  plt_mcmc_add_marginal (plt_figure_add_panel (corner->figure, NULL, &x, NULL),
                         plt_detail_marginal (corner->marginals, place), corner->n_draws,
                         (PltHistogramSpec){ .colour = 0 });
}

PltFigure *
plt_mcmc_corner (const PltRun *run, size_t unused)
{
  Corner corner = { .run = run,
                    .marginals = plt_run_matrix (run, PLT_MCMC_CORNER),
                    .n_draws = plt_record_metric (run->record, "draws") };

  if (corner.marginals == NULL)
    return NULL;

  const size_t n = corner.marginals->n_rows;
  const PltStoredArray cells =
      plt_stored_along (plt_run_matrix (run, PLT_MCMC_PAIRS), 0, PLT_COLUMN_SHARE);
  corner.n_stored = (size_t) sqrt ((double) cells.length);
  corner.n_merged =
      plt_mcmc_bins_to_merge (corner.n_stored, sqrt (corner.n_draws / DRAWS_PER_CELL));
  corner.figure = plt_figure_new (_ ("Credible regions"), n);
  for (size_t y = 0; y < n; y++)
    {
      for (size_t x = 0; x < y; x++)
        add_pair (&corner, (PltPair){ x, y });
      add_diagonal (&corner, y);
      for (size_t x = y + 1; x < n; x++)
        plt_figure_skip_cell (corner.figure);
    }
  plt_mcmc_set_note (corner.figure, _ ("The regions are from histograms of %zu bins an axis."),
                     corner.n_stored / corner.n_merged);
  return corner.figure;
}
