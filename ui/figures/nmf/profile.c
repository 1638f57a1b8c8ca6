#include "figures/nmf/profile.h"

#include "base/format.h"
#include "figures/nmf/chart.h"
#include "figures/nmf/items.h"
#include "nmf/reference.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_STACKED_PANELS 4

static void
add_bounds (PltPanel *panel, const PltSelection *selection, const PltNmfChart *chart, size_t k)
{
  const PltMatrix *low = plt_nmf_picked_result (selection, plt_nmf_w_bound_names[0]);
  const PltMatrix *high = plt_nmf_picked_result (selection, plt_nmf_w_bound_names[1]);

  if (low != NULL && high != NULL && chart->form != PLT_NMF_FORM_IMAGE)
    plt_panel_add_intervals (panel, &(PltIntervalsSpec){ .name = _ ("95 % credible interval"),
                                                         .n_points = low->n_rows,
                                                         .at = { .values = chart->places },
                                                         .low = plt_nmf_column (low, k),
                                                         .high = plt_nmf_column (high, k),
                                                         .colour = PLT_COLOUR_RGB (0) });
}

/* Features in no order are set out by how much they weigh and how specific they are.
 * Returns: how many are too light for the axis. */
static size_t
add_cloud (PltFigure *figure, const PltMatrix *w, size_t k, const PltNmfSeries *series,
           size_t marked)
{
  const PltAxisSpec x = plt_nmf_value_axis (series->quantity, series->values, w->n_rows, true);
  const PltAxisSpec y = { .title = _ ("Specificity"), .must_show = { 0, 1 }, .limits = { 0, 1 } };
  g_autofree double *weights = g_new (double, w->n_rows), *shares = g_new (double, w->n_rows);
  PltPanel *panel = plt_figure_add_panel (figure, series->title, &x, &y);
  size_t n_light = 0;

  for (size_t i = 0; i < w->n_rows; i++)
    {
      const bool is_light = series->values[i] < x.limits[0];

      n_light += is_light;
      weights[i] = is_light ? NAN : series->values[i];
      shares[i] = is_light ? NAN : plt_nmf_specificity (w, i, k);
    }
  plt_panel_add_points (panel, &(PltLineSpec){ .subject = _ ("Feature"),
                                               .n_points = w->n_rows,
                                               .x = { .values = weights },
                                               .y = { .values = shares },
                                               .colour = series->colour });
  plt_panel_add_rule (panel, PLT_AXIS_X, weights[marked]);
  plt_panel_add_rule (panel, PLT_AXIS_Y, shares[marked]);
  plt_nmf_add_mark (panel, plt_matrix_label (w, marked), weights[marked], shares[marked]);
  return n_light;
}

static void
note_light (PltFigure *figure, size_t n_light, size_t n_components)
{
  g_autofree char *note =
      g_strdup_printf (ngettext ("%s feature of next to no weight is left out.",
                                 "%s features of next to no weight are left out.", n_light),
                       plt_format_count (n_light).text);

  if (n_light > 0)
    plt_figure_set_note (
        figure, n_components == 1 ? note : _ ("Features of next to no weight are left out."));
}

static void
note_match (PltFigure *figure, const PltRun *run, size_t rank, size_t k)
{
  const PltNmfMatch match = plt_nmf_find_match (run, rank, k);
  if (match.name == NULL)
    return;

  g_autofree char *parts = plt_nmf_describe_decomposition (run, rank, k);
  g_autofree char *hint =
      g_strdup_printf (_ ("Most like %s, with cosine %s. Made of %s."), match.name,
                       plt_format_fixed (match.cosine, 3).text, parts);
  plt_figure_set_hint (figure, hint);
}

PltFigure *
plt_nmf_draw_profile (const PltSelection *selection)
{
  const PltRun *run = selection->run;
  const PltPicks *picks = &selection->picks[PLT_NMF_LIST_COMPONENTS];
  const size_t item = plt_nmf_picked_item (selection), n = picks->n_items;
  g_auto (PltNmfChart) chart = plt_nmf_chart (run, item);
  if (chart.w == NULL || n == 0)
    return NULL;

  const size_t marked = plt_selection_first (selection, PLT_NMF_LIST_FEATURES);
  const size_t across = chart.form == PLT_NMF_FORM_IMAGE ? (size_t) ceil (sqrt ((double) n))
                                                         : 1 + (n > MAX_STACKED_PANELS);
  g_autofree char *title =
      n > 1 ? g_strdup (_ ("Profiles"))
            : g_strdup_printf (_ ("Profile of %s"),
                               plt_nmf_component_name (run, item, picks->items[0]));
  PltFigure *figure = plt_nmf_figure_new (run, item, title, across);
  size_t n_light = 0;

  chart.is_crowded = across > 1;
  for (const size_t *k = picks->items; k < picks->items + n; k++)
    {
      g_autofree double *weights = plt_nmf_copy_column (chart.w, *k);
      const PltNmfSeries series = { .title = n > 1 ? plt_nmf_component_name (run, item, *k) : NULL,
                                    .quantity = _ ("Weight"),
                                    .values = weights,
                                    .colour = (int32_t) *k };

      if (chart.form == PLT_NMF_FORM_CLOUD)
        {
          n_light += add_cloud (figure, chart.w, *k, &series, marked);
          continue;
        }

      PltPanel *panel = plt_nmf_chart_add (&chart, figure, &series);
      add_bounds (panel, selection, &chart, *k);
      plt_nmf_chart_mark (&chart, panel, marked, weights[marked]);
    }
  note_light (figure, n_light, n);
  if (n == 1)
    note_match (figure, run, chart.w->n_columns, picks->items[0]);
  return figure;
}

bool
plt_nmf_follow_profile (PltSelection *selection, const PltHit *hit)
{
  g_auto (PltNmfChart) chart = plt_nmf_chart (selection->run, plt_nmf_picked_item (selection));

  return plt_nmf_go_to (selection, PLT_NMF_LIST_FEATURES, plt_nmf_chart_find (&chart, hit));
}
