#include "figures/nmf/intervals.h"

#include "figures/nmf/items.h"

#include <glib/gi18n.h>

#define MAX_PANELS 12
#define MAX_STACKED_PANELS 6

static PltSamples
row_of (const PltMatrix *matrix, size_t row)
{
  return (PltSamples){ .values = plt_matrix_row (matrix, row), .stride = 1 };
}

PltFigure *
plt_nmf_draw_intervals (const PltRun *run, size_t item)
{
  const PltMatrix *w = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_W);
  const PltMatrix *h = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_H);
  const PltMatrix *low = plt_nmf_item_result (run, item, plt_nmf_h_bound_names[0]);
  const PltMatrix *high = plt_nmf_item_result (run, item, plt_nmf_h_bound_names[1]);

  if (w == NULL || h == NULL || low == NULL || high == NULL)
    return NULL;

  PltFigure *figure = plt_nmf_figure_new (run, item,
                                          plt_nmf_options (run->record->params).selects
                                              ? _ ("Weights with 95 % intervals from resamples")
                                              : _ ("Weights with 95 % credible intervals"),
                                          h->n_rows > MAX_STACKED_PANELS ? 2 : 1);
  const PltAxisSpec columns = { .title = _ ("Sample"),
                                .labels = (const char *const *) h->column_names,
                                .shared = true };
  const PltAxisSpec weights = { .title = _ ("Counts"), .must_show = { 0, 1 } };
  g_autoptr (GArray) shown = plt_nmf_limit_panels (figure, run, item, MAX_PANELS);

  for (size_t i = 0; i < shown->len; i++)
    {
      const size_t k = g_array_index (shown, size_t, i);
      PltPanel *panel =
          plt_figure_add_panel (figure, plt_nmf_component_name (run, item, k), &columns, &weights);

      plt_panel_add_intervals (panel, &(PltIntervalsSpec){ .n_points = h->n_columns,
                                                           .at = { .step = 1 },
                                                           .low = row_of (low, k),
                                                           .high = row_of (high, k),
                                                           .colour = (int32_t) k });
      plt_panel_add_points (panel, &(PltLineSpec){ .n_points = h->n_columns,
                                                   .x = { .step = 1 },
                                                   .y = row_of (h, k),
                                                   .colour = (int32_t) k });
    }
  return figure;
}
