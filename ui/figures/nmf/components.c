#include "figures/nmf/components.h"

#include "figures/nmf/chart.h"
#include "figures/nmf/items.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_IMAGES 96
#define MAX_SIGNATURES 24
#define MAX_SPECTRA 12
#define MAX_TOP_PANELS 24
#define TOP_PANELS_ACROSS 3
#define N_TOP_FEATURES 10

static PltFigure *
draw_each (const PltRun *run, size_t item, PltNmfForm form, const char *title, size_t most,
           size_t across)
{
  g_auto (PltNmfChart) chart = plt_nmf_chart (run, item);
  if (chart.w == NULL || chart.form != form)
    return NULL;

  PltFigure *figure = plt_nmf_figure_new (run, item, title, across);
  g_autoptr (GArray) shown = plt_nmf_limit_panels (figure, run, item, most);

  chart.is_crowded = across > 1;
  for (size_t i = 0; i < shown->len; i++)
    {
      const size_t k = g_array_index (shown, size_t, i);
      g_autofree double *weights = plt_nmf_copy_column (chart.w, k);

      plt_nmf_chart_add (&chart, figure,
                         &(PltNmfSeries){ .title = plt_nmf_component_name (run, item, k),
                                          .quantity = _ ("Weight"),
                                          .values = weights });
    }
  return figure;
}

static size_t
rank_of (const PltRun *run, size_t item)
{
  return item < plt_nmf_count_items (run) ? (size_t) plt_nmf_item_row (run, item)[PLT_NMF_RANK] : 1;
}

PltFigure *
plt_nmf_draw_images (const PltRun *run, size_t item)
{
  const size_t n_images = MIN (rank_of (run, item), MAX_IMAGES);
  const size_t n_lines = (size_t) ceil (sqrt ((double) n_images / 2.5));

  return draw_each (run, item, PLT_NMF_FORM_IMAGE, _ ("Components as images"), MAX_IMAGES,
                    (n_images + n_lines - 1) / n_lines);
}

static PltFigure *
draw_signatures (const PltRun *run, size_t item, size_t across)
{
  return draw_each (run, item, PLT_NMF_FORM_SIGNATURE, _ ("Mutational signatures"), MAX_SIGNATURES,
                    across);
}

PltFigure *
plt_nmf_draw_signatures (const PltRun *run, size_t item)
{
  return draw_signatures (run, item, 1);
}

PltFigure *
plt_nmf_draw_signature_grid (const PltSelection *selection)
{
  const size_t item = plt_nmf_picked_item (selection);

  return draw_signatures (selection->run, item, rank_of (selection->run, item) > 4 ? 3 : 2);
}

bool
plt_nmf_follow_panel (PltSelection *selection, const PltHit *hit)
{
  return plt_nmf_go_to_shown (selection, hit->panel);
}

PltFigure *
plt_nmf_draw_spectra (const PltRun *run, size_t item)
{
  g_auto (PltNmfChart) chart = plt_nmf_chart (run, item);
  if (chart.w == NULL || chart.form != PLT_NMF_FORM_LINE)
    return NULL;

  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Components as spectra"), 1);
  g_autoptr (GArray) shown = plt_nmf_limit_panels (figure, run, item, MAX_SPECTRA);
  PltPanel *panel = NULL;

  for (size_t i = 0; i < shown->len; i++)
    {
      const size_t k = g_array_index (shown, size_t, i);
      g_autofree double *weights = plt_nmf_copy_column (chart.w, k);
      const PltNmfSeries series = { .name = plt_nmf_component_name (run, item, k),
                                    .quantity = _ ("Weight"),
                                    .values = weights,
                                    .colour = (int32_t) k };

      if (panel == NULL)
        panel = plt_nmf_chart_add (&chart, figure, &series);
      else
        plt_nmf_chart_add_line (&chart, panel, &series);
    }
  return figure;
}

bool
plt_nmf_follow_series (PltSelection *selection, const PltHit *hit)
{
  const PltMatrix *w = plt_nmf_picked_result (selection, PLT_NMF_FACTOR_W);

  for (size_t k = 0; w != NULL && k < w->n_columns; k++)
    if (g_strcmp0 (hit->series,
                   plt_nmf_component_name (selection->run, plt_nmf_picked_item (selection), k))
        == 0)
      return plt_nmf_go_to (selection, PLT_NMF_LIST_COMPONENTS, k);
  return false;
}

static PltSamples
gather (const PltMatrix *matrix, size_t k, const size_t *rows, size_t n, double *room)
{
  for (size_t i = 0; i < n; i++)
    room[i] = plt_matrix_row (matrix, rows[i])[k];
  return (PltSamples){ .values = room, .stride = 1 };
}

static void
add_top_features (PltFigure *figure, const PltRun *run, size_t item, size_t k)
{
  const PltMatrix *w = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_W);
  const PltMatrix *low = plt_nmf_item_result (run, item, plt_nmf_w_bound_names[0]);
  const PltMatrix *high = plt_nmf_item_result (run, item, plt_nmf_w_bound_names[1]);
  const char *labels[N_TOP_FEATURES + 1] = { 0 };
  double room[2][N_TOP_FEATURES];
  size_t top[N_TOP_FEATURES];
  const size_t n = plt_nmf_find_top_features (w, k, top, N_TOP_FEATURES);

  for (size_t i = 0; i < n; i++)
    labels[i] = plt_matrix_label (w, top[i]);

  PltPanel *panel = plt_figure_add_panel (figure, plt_nmf_component_name (run, item, k),
                                          &(PltAxisSpec){ .title = _ ("Weight") },
                                          &(PltAxisSpec){ .labels = labels, .downwards = true });
  plt_panel_add_bars (panel, &(PltBarsSpec){ .n_bars = n,
                                             .at = { .step = 1 },
                                             .length = gather (w, k, top, n, room[0]),
                                             .colour = (int32_t) k,
                                             .horizontal = true });
  if (low != NULL && high != NULL)
    plt_panel_add_intervals (panel, &(PltIntervalsSpec){ .name = _ ("Credible interval"),
                                                         .n_points = n,
                                                         .at = { .step = 1 },
                                                         .low = gather (low, k, top, n, room[0]),
                                                         .high = gather (high, k, top, n, room[1]),
                                                         .colour = PLT_COLOUR_NEUTRAL,
                                                         .horizontal = true });
}

PltFigure *
plt_nmf_draw_top_features (const PltRun *run, size_t item)
{
  const PltMatrix *w = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_W);
  if (w == NULL)
    return NULL;

  const size_t across = w->n_columns == 4 ? 2 : MIN (w->n_columns, TOP_PANELS_ACROSS);
  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Top features"), across);
  g_autoptr (GArray) shown = plt_nmf_limit_panels (figure, run, item, MAX_TOP_PANELS);

  for (size_t i = 0; i < shown->len; i++)
    add_top_features (figure, run, item, g_array_index (shown, size_t, i));
  if (w->n_columns > 1)
    plt_figure_set_hint (figure, _ ("Ranked by weight and specificity together."));
  return figure;
}
