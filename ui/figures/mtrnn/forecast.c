#include "figures/mtrnn/forecast.h"

#include "figures/mtrnn/recall.h"
#include "mtrnn/train/results.h"

#include <glib/gi18n.h>

/* More sequences than this are points in a plane, since their names would not fit. */
#define MOST_NAMED 30

/* Returns: (transfer full): the rows of the run's table of sequences that have a forecast. */
static PltMatrix *
select_forecasts (const PltRecall *recall)
{
  const PltMatrix *all = recall->sequences;
  PltMatrix *rows = plt_matrix_new_like (all);

  for (size_t s = 0; s < all->n_rows; s++)
    if (plt_recall_prefix (recall, s) > 0)
      memcpy (plt_matrix_add_row (rows, plt_matrix_label (all, s)), plt_matrix_row (all, s),
              all->n_columns * sizeof (double));
  return rows;
}

static PltSamples
column_of (const PltMatrix *rows, PltSequenceColumn column)
{
  return (PltSamples){ .values = rows->values + column, .stride = rows->n_columns };
}

static void
draw_bars (PltFigure *figure, const PltMatrix *rows)
{
  const char *names[MOST_NAMED + 1] = { NULL };

  for (size_t s = 0; s < rows->n_rows; s++)
    names[s] = plt_matrix_label (rows, s);

  PltPanel *panel =
      plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ .title = _ ("Error (% of the range)") },
                            &(PltAxisSpec){ .labels = names, .downwards = true });
  PltBarsSpec bars = { .name = _ ("Forecast"),
                       .n_bars = rows->n_rows,
                       .at.step = 1,
                       .length = column_of (rows, PLT_SEQUENCE_FORECAST_ERROR),
                       .horizontal = true,
                       .n_places = 2 };

  plt_panel_add_bars (panel, &bars);
  bars.name = _ ("Replay baseline");
  bars.length = column_of (rows, PLT_SEQUENCE_BASELINE_ERROR);
  bars.colour = PLT_COLOUR_NEUTRAL;
  bars.place = 1;
  plt_panel_add_bars (panel, &bars);
}

static void
draw_points (PltFigure *figure, const PltMatrix *rows)
{
  PltPanel *panel =
      plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ .title = _ ("Replay baseline (%)") },
                            &(PltAxisSpec){ .title = _ ("Forecast error (%)") });
  double greatest = 0;

  for (size_t s = 0; s < rows->n_rows; s++)
    greatest = fmax (greatest, plt_matrix_row (rows, s)[PLT_SEQUENCE_BASELINE_ERROR]);
  plt_panel_add_points (panel,
                        &(PltLineSpec){ .name = _ ("Held-out sequence"),
                                        .n_points = rows->n_rows,
                                        .x = column_of (rows, PLT_SEQUENCE_BASELINE_ERROR),
                                        .y = column_of (rows, PLT_SEQUENCE_FORECAST_ERROR) });
  plt_panel_add_line (panel, &(PltLineSpec){ .name = _ ("As good as replay"),
                                             .n_points = 2,
                                             .x.step = greatest,
                                             .y.step = greatest,
                                             .colour = PLT_COLOUR_NEUTRAL,
                                             .dashed = true });
}

PltFigure *
plt_forecast_figure (const PltRun *run, size_t item)
{
  const PltRecall recall = plt_recall_of (run);

  if (recall.sequences == NULL || recall.forecasts == NULL)
    return NULL;

  g_autoptr (PltMatrix) rows = select_forecasts (&recall);
  PltFigure *figure = plt_figure_new (_ ("Forecasts of the held-out sequences"), 1);

  if (rows->n_rows <= MOST_NAMED)
    draw_bars (figure, rows);
  else
    draw_points (figure, rows);
  plt_figure_set_hint (figure, _ ("The baseline replays the training sequence that is nearest over "
                                  "the steps given. A forecast should have the smaller error."));
  return figure;
}
