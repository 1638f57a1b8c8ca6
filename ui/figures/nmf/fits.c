#include "figures/nmf/fits.h"

#include "figures/nmf/items.h"

#include <glib/gi18n.h>
#include <math.h>

static char *
name_objective (const PltRun *run)
{
  static const char *const losses[] = { N_ ("Half the squared error"),
                                        N_ ("Kullback–Leibler divergence"),
                                        N_ ("Itakura–Saito divergence") };
  const PltNmfOptions options = plt_nmf_options (run->record->params);
  const bool is_penalised = options.l1_w + options.l2_w + options.l1_h + options.l2_h > 0;

  if (plt_nmf_is_bayesian (&options))
    return g_strdup (options.solver == PLT_NMF_SOLVER_VB ? _ ("ELBO") : _ ("log p(S)"));
  return g_strdup_printf (is_penalised ? _ ("%s, plus penalties") : "%s",
                          options.loss != PLT_NMF_LOSS_NUMBER ? _ (losses[options.loss])
                                                              : _ ("Beta divergence"));
}

static bool
spans_decades (const PltMatrix *matrix, size_t column)
{
  return plt_spans_decades (plt_nmf_column (matrix, column), matrix->n_rows);
}

/* Adds the curve of restart @chosen, or else those of all the others. The objective of the
 * start is left out: it is arbitrary, and would flatten the rest. */
static void
add_curves (PltPanel *panel, const PltMatrix *curves, double chosen, bool others, PltLineSpec line)
{
  for (size_t first = 0, end = 0; first < curves->n_rows; first = end)
    {
      const double *point = plt_matrix_row (curves, first);

      while (end < curves->n_rows
             && plt_matrix_row (curves, end)[PLT_NMF_CURVE_RESTART] == point[PLT_NMF_CURVE_RESTART])
        end++;

      const bool is_wanted = (point[PLT_NMF_CURVE_RESTART] != chosen) == others;
      if (point[PLT_NMF_CURVE_ITERATION] == 0 && end - first > 1)
        point = plt_matrix_row (curves, ++first);
      line.n_points = end - first;
      line.x =
          (PltSamples){ .values = point + PLT_NMF_CURVE_ITERATION, .stride = curves->n_columns };
      line.y =
          (PltSamples){ .values = point + PLT_NMF_CURVE_OBJECTIVE, .stride = curves->n_columns };
      if (is_wanted)
        plt_panel_add_line (panel, &line);
    }
}

PltFigure *
plt_nmf_draw_objective (const PltRun *run, size_t item)
{
  if (plt_nmf_item_result (run, item, PLT_NMF_CURVES) == NULL)
    return NULL;

  const double *rank = plt_matrix_row (plt_run_matrix (run, PLT_NMF_RANKS), item);
  g_autoptr (PltMatrix) curves = plt_nmf_sorted_curves (run, (size_t) rank[PLT_NMF_RANK]);
  if (curves == NULL)
    return NULL;

  const bool has_best = !isnan (rank[PLT_NMF_BEST_RESTART]);
  const double chosen =
      has_best ? rank[PLT_NMF_BEST_RESTART] : curves->values[PLT_NMF_CURVE_RESTART];
  g_autofree char *quantity = name_objective (run);
  g_autofree char *name =
      chosen == PLT_NMF_DEFAULT_START
          ? g_strdup (has_best ? _ ("Best restart (default start)") : _ ("Default start"))
          : g_strdup_printf (has_best ? _ ("Best restart (%.0f)") : _ ("Restart %.0f"), chosen);
  const PltNmfOptions options = plt_nmf_options (run->record->params);
  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Objective"), 1);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL,
      &(PltAxisSpec){ .title = _ ("Iteration"),
                      .whole_numbers = true,
                      .logarithmic = options.solver != PLT_NMF_SOLVER_GIBBS },
      &(PltAxisSpec){ .title = quantity,
                      .logarithmic = spans_decades (curves, PLT_NMF_CURVE_OBJECTIVE) });

  add_curves (panel, curves, chosen, false,
              (PltLineSpec){ .name = options.n_restarts == 1 ? _ ("Objective") : name });
  add_curves (
      panel, curves, chosen, true,
      (PltLineSpec){ .name = _ ("Other restarts"), .colour = PLT_COLOUR_NEUTRAL, .faint = true });
  return figure;
}

static PltPanel *
add_rank_panel (PltFigure *figure, const PltRun *run, const PltAxisSpec *y)
{
  const PltNmfRange range = plt_nmf_options (run->record->params).ranks;
  const double chosen = plt_record_metric (run->record, "rank");
  const PltAxisSpec x = { .title = _ ("Rank"),
                          .whole_numbers = true,
                          .must_show = { (double) range.first - 0.3, (double) range.last + 0.3 },
                          .limits = { (double) range.first - 0.5, (double) range.last + 0.5 },
                          .shared = true };
  PltPanel *panel = plt_figure_add_panel (figure, NULL, &x, y);

  if (!isnan (chosen))
    plt_panel_add_span (panel, PLT_AXIS_X, chosen - 0.2, chosen + 0.2, plt_nmf_name_choice (run));
  return panel;
}

static void
add_by_rank (PltPanel *panel, const PltMatrix *ranks, PltNmfRankColumn column, PltLineSpec line)
{
  line.n_points = ranks->n_rows;
  line.x = plt_nmf_column (ranks, PLT_NMF_RANK);
  line.y = plt_nmf_column (ranks, column);
  line.marked = !line.broad;
  plt_panel_add_line (panel, &line);
}

/* The measures of consensus are often both 1, so the one behind is broad enough to show around the
 * other. They judge classes of samples, and so are left out beside cross-validation. */
static void
add_stability (PltPanel *panel, const PltMatrix *ranks, bool is_cross_validated)
{
  if (ranks->n_columns > PLT_NMF_MEAN_STABILITY)
    add_by_rank (panel, ranks, PLT_NMF_MEAN_STABILITY,
                 (PltLineSpec){ .name = _ ("Mean silhouette of the components"), .colour = 4 });
  if (is_cross_validated)
    return;
  add_by_rank (panel, ranks, PLT_NMF_DISPERSION,
               (PltLineSpec){ .name = _ ("Dispersion"), .colour = 2, .broad = true });
  add_by_rank (panel, ranks, PLT_NMF_COPHENETIC,
               (PltLineSpec){ .name = _ ("Cophenetic coefficient"), .colour = 1, .dashed = true });
}

static void
add_with_errors (PltPanel *panel, const PltMatrix *ranks, PltNmfRankColumn column,
                 PltNmfRankColumn errors, const char *name)
{
  const int32_t colour = 3;
  g_autofree double *low = g_new (double, ranks->n_rows), *high = g_new (double, ranks->n_rows);

  for (size_t i = 0; i < ranks->n_rows; i++)
    {
      const double *rank = plt_matrix_row (ranks, i);

      low[i] = rank[column] - rank[errors];
      high[i] = rank[column] + rank[errors];
    }
  add_by_rank (panel, ranks, column, (PltLineSpec){ .name = name, .colour = colour });
  plt_panel_add_intervals (panel, &(PltIntervalsSpec){ .name = name,
                                                       .n_points = ranks->n_rows,
                                                       .at = plt_nmf_column (ranks, PLT_NMF_RANK),
                                                       .low = { .values = low, .stride = 1 },
                                                       .high = { .values = high, .stride = 1 },
                                                       .colour = colour });
}

/* @picked is a rank to point out, or NaN. */
static PltFigure *
draw_ranks (const PltRun *run, double picked)
{
  const PltNmfOptions options = plt_nmf_options (run->record->params);
  const PltMatrix *ranks = plt_run_matrix (run, PLT_NMF_RANKS);
  if (ranks == NULL || !plt_nmf_is_survey (&options))
    return NULL;

  const bool is_cross_validated =
      options.criterion == PLT_NMF_BY_CROSS_VALIDATION && ranks->n_columns > PLT_NMF_CV_ERROR_SE;
  const bool holds_out = is_cross_validated || options.criterion == PLT_NMF_BY_HELD_OUT;
  const PltNmfRankColumn error = is_cross_validated ? PLT_NMF_CV_ERROR : PLT_NMF_HELD_OUT;
  const bool has_consensus = options.n_restarts > 1;
  g_autofree char *quantity = name_objective (run);
  PltFigure *figure = plt_figure_new (_ ("Choice of rank"), 1 + holds_out + has_consensus);
  const PltAxisSpec held_out = { .title = is_cross_validated ? _ ("Error (rank 1 = 1)")
                                                             : _ ("Held-out error"),
                                 .logarithmic = spans_decades (ranks, error) };
  const PltAxisSpec stability = { .title = _ ("Stability"),
                                  .must_show = { 0.95, 1 },
                                  .limits = { -1, 1 } };
  const PltAxisSpec objective = { .title = _ ("Best objective"),
                                  .logarithmic = spans_decades (ranks, PLT_NMF_OBJECTIVE) };
  PltPanel *panels[3];
  size_t n_panels = 0;

  if (holds_out)
    {
      panels[n_panels] = add_rank_panel (figure, run, &held_out);
      add_with_errors (panels[n_panels++], ranks, error,
                       is_cross_validated ? PLT_NMF_CV_ERROR_SE : PLT_NMF_HELD_OUT_ERROR,
                       is_cross_validated ? _ ("Cross-validated error ± standard error")
                                          : _ ("Mean divergence ± standard error"));
    }
  if (has_consensus)
    {
      panels[n_panels] = add_rank_panel (figure, run, &stability);
      add_stability (panels[n_panels++], ranks, is_cross_validated);
    }
  panels[n_panels] = add_rank_panel (figure, run, &objective);
  add_by_rank (panels[n_panels++], ranks, PLT_NMF_OBJECTIVE, (PltLineSpec){ .name = quantity });
  for (size_t i = 0; i < n_panels; i++)
    plt_panel_add_rule (panels[i], PLT_AXIS_X, picked);
  return figure;
}

PltFigure *
plt_nmf_draw_ranks (const PltRun *run, size_t item)
{
  return draw_ranks (run, NAN);
}

PltFigure *
plt_nmf_draw_picked_rank (const PltSelection *selection)
{
  const PltRun *run = selection->run;
  const size_t item = plt_nmf_picked_item (selection);

  return draw_ranks (
      run, item != plt_nmf_chosen_item (run) ? plt_nmf_item_row (run, item)[PLT_NMF_RANK] : NAN);
}

bool
plt_nmf_follow_rank (PltSelection *selection, const PltHit *hit)
{
  return plt_nmf_go_to (selection, PLT_NMF_LIST_RANKS, hit->index);
}

PltFigure *
plt_nmf_draw_consensus (const PltRun *run, size_t item)
{
  const PltMatrix *shares = plt_nmf_item_result (run, item, PLT_NMF_CONSENSUS);
  const PltMatrix *h = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_H);
  if (shares == NULL || h == NULL)
    return NULL;

  const PltAxisSpec axis = { .title = _ ("Sample"),
                             .labels = (const char *const *) shares->column_names };
  g_autofree char *note =
      g_strdup_printf (_ ("Measured on %zu of the %zu columns."), shares->n_columns, h->n_columns);
  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Consensus"), 1);
  PltPanel *panel = plt_figure_add_panel (figure, NULL, &axis, &axis);

  plt_panel_keep_aspect (panel);
  plt_panel_add_heat_map (panel, &(PltHeatMapSpec){ .name = _ ("Share of restarts that pair them"),
                                                    .n_rows = shares->n_rows,
                                                    .n_columns = shares->n_columns,
                                                    .values = shares->values,
                                                    .range = { 0, 1 } });
  if (shares->n_columns < h->n_columns)
    plt_figure_set_note (figure, note);
  return figure;
}

static void
add_residuals (PltFigure *figure, const PltMatrix *residuals, const char *title)
{
  g_autofree const char **labels = plt_nmf_list_labels (residuals);
  PltPanel *panel =
      plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ .title = title, .labels = labels },
                            &(PltAxisSpec){ .title = _ ("RMS residual") });

  plt_panel_add_bars (panel, &(PltBarsSpec){ .n_bars = residuals->n_rows,
                                             .at = { .step = 1 },
                                             .length = plt_nmf_column (residuals, 0) });
}

PltFigure *
plt_nmf_draw_residuals (const PltRun *run, size_t item)
{
  const PltMatrix *by_row = plt_nmf_item_result (run, item, PLT_NMF_ROW_RESIDUALS);
  const PltMatrix *by_column = plt_nmf_item_result (run, item, PLT_NMF_COLUMN_RESIDUALS);
  if (by_row == NULL || by_column == NULL)
    return NULL;

  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Residuals"), 1);
  add_residuals (figure, by_row, _ ("Feature"));
  add_residuals (figure, by_column, _ ("Sample"));
  return figure;
}

bool
plt_nmf_follow_residual (PltSelection *selection, const PltHit *hit)
{
  return hit->panel == 1 && plt_nmf_go_to (selection, PLT_NMF_LIST_SAMPLES, hit->index);
}
