#include "figures/nmf/components.h"

#include "figures/nmf/items.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_IMAGES 96
#define MAX_TOP_PANELS 24
#define TOP_PANELS_ACROSS 3
#define N_TOP_FEATURES 10

PltFigure *
plt_nmf_draw_images (const PltRun *run, size_t item)
{
  const PltMatrix *w = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_W);
  const size_t width = plt_nmf_options (run->record->params).image_width;
  if (w == NULL || width == 0)
    return NULL;

  const size_t n_lines = (size_t) ceil (sqrt ((double) MIN (w->n_columns, MAX_IMAGES) / 2));
  const size_t across = (MIN (w->n_columns, MAX_IMAGES) + n_lines - 1) / n_lines;
  g_autofree double *pixels = g_new (double, w->n_rows);
  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Components as images"), across);
  const size_t n_images = plt_nmf_limit_panels (figure, w, MAX_IMAGES);

  for (size_t k = 0; k < n_images; k++)
    {
      PltPanel *panel = plt_figure_add_panel (figure, w->column_names[k], NULL, NULL);
      double brightest = G_MINDOUBLE;

      for (size_t i = 0; i < w->n_rows; i++)
        brightest = fmax (brightest, plt_matrix_row (w, i)[k]);
      for (size_t i = 0; i < w->n_rows; i++)
        pixels[i] = plt_matrix_row (w, i)[k] / brightest;
      plt_panel_keep_aspect (panel);
      plt_panel_add_heat_map (panel, &(PltHeatMapSpec){ .n_rows = w->n_rows / width,
                                                        .n_columns = width,
                                                        .values = pixels,
                                                        .colours = PLT_MAP_GREY });
    }
  return figure;
}

/* Returns: how many of the rows with the largest positive entries in column @k were put in @top,
 * the largest first. */
static size_t
find_top (const PltMatrix *w, size_t k, size_t top[N_TOP_FEATURES + 1])
{
  size_t n = 0;

  for (size_t i = 0; i < w->n_rows; i++)
    {
      const double entry = plt_matrix_row (w, i)[k];
      size_t place = n;

      for (; place > 0 && entry > plt_matrix_row (w, top[place - 1])[k]; place--)
        top[place] = top[place - 1];
      top[place] = i;
      n += entry > 0 && n < N_TOP_FEATURES;
    }
  return n;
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
  size_t top[N_TOP_FEATURES + 1];
  const size_t n = find_top (w, k, top);

  for (size_t i = 0; i < n; i++)
    labels[i] = plt_matrix_label (w, top[i]);

  PltPanel *panel = plt_figure_add_panel (figure, w->column_names[k],
                                          &(PltAxisSpec){ .title = _ ("Share of the component") },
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
  const size_t n_panels = plt_nmf_limit_panels (figure, w, MAX_TOP_PANELS);

  for (size_t k = 0; k < n_panels; k++)
    add_top_features (figure, run, item, k);
  return figure;
}
