/* The figures of a training run. Its items are its sequences. */
#include "base/format.h"
#include "figures/mtrnn/activity.h"
#include "figures/mtrnn/frames.h"
#include "figures/mtrnn/recall.h"
#include "mtrnn/network/choices.h"
#include "mtrnn/train/options.h"
#include "mtrnn/train/results.h"

#include <glib/gi18n.h>
#include <math.h>

static void
add_curve (PltPanel *panel, const PltMatrix *curve, PltLineSpec line)
{
  if (curve == NULL || curve->n_rows == 0)
    return;
  line.n_points = curve->n_rows;
  line.x = (PltSamples){ .values = curve->values, .stride = curve->n_columns };
  line.y = (PltSamples){ .values = curve->values + 1, .stride = curve->n_columns };
  plt_panel_add_line (panel, &line);
}

static void
mark_best (PltPanel *panel, const PltRecord *record)
{
  const PltLineSpec best = { .name = _ ("Network kept"),
                             .n_points = 1,
                             .x.first = plt_record_metric (record, "best_iteration"),
                             .y.first = plt_record_metric (record, "validation_loss"),
                             .colour = 2 };

  if (!isnan (best.x.first))
    plt_panel_add_points (panel, &best);
}

static PltFigure *
build_loss (const PltRun *run, size_t item)
{
  const PltRecord *record = run->record;
  const PltMatrix *loss = plt_run_matrix (run, PLT_MTRNN_LOSS);

  if (loss == NULL || loss->n_rows == 0)
    return NULL;

  const PltChoice *measure = &plt_mtrnn_loss_choices[plt_mtrnn_options (record->params).model.loss];
  PltFigure *figure = plt_figure_new (_ ("Loss"), 1);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = _ ("Iteration"), .whole_numbers = true },
      &(PltAxisSpec){ .title = _ (measure->label), .logarithmic = true });

  add_curve (panel, loss,
             (PltLineSpec){ .name = _ ("Training"),
                            .diverged = g_strcmp0 (record->ending, "diverged") == 0 });
  add_curve (panel, plt_run_matrix (run, PLT_MTRNN_VALIDATION),
             (PltLineSpec){ .name = _ ("Held-out reconstruction"), .colour = 1, .marked = true });
  mark_best (panel, record);
  return figure;
}

static size_t
count_sequences (const PltRun *run)
{
  const PltMatrix *sequences = plt_run_matrix (run, PLT_MTRNN_SEQUENCES);

  return sequences != NULL ? sequences->n_rows : 0;
}

static const char *
sequence_name (const PltRun *run, size_t item)
{
  return plt_matrix_label (plt_run_matrix (run, PLT_MTRNN_SEQUENCES), item);
}

static const double *
sequence_row (const PltRun *run, size_t item)
{
  return plt_matrix_row (plt_run_matrix (run, PLT_MTRNN_SEQUENCES), item);
}

enum
{
  COLUMN_NAME,
  COLUMN_USE,
  COLUMN_STEPS,
  COLUMN_ERROR,
  COLUMN_FORECAST,
  COLUMN_BASELINE,
};

static const PltItemColumn columns[] = {
  { N_ ("Sequence"), false },
  { N_ ("Used for"), false },
  { N_ ("Steps"), true },
  { N_ ("Closed-loop error (%)"), true },
  { N_ ("Forecast (%)"), true },
  { N_ ("Baseline (%)"), true },
  { NULL },
};

static bool
has_forecasts (const PltRun *run)
{
  const PltMatrix *sequences = plt_run_matrix (run, PLT_MTRNN_SEQUENCES);

  return sequences != NULL && sequences->n_columns == PLT_N_SEQUENCE_COLUMNS;
}

static bool
fills_column (const PltSelection *selection, size_t column)
{
  const PltRun *run = selection->run;
  return column < COLUMN_FORECAST || has_forecasts (run);
}

static char *
format_error (const PltRun *run, size_t item, PltSequenceColumn column)
{
  const bool exists = column < plt_run_matrix (run, PLT_MTRNN_SEQUENCES)->n_columns;

  return g_strdup (plt_format_rounded (exists ? sequence_row (run, item)[column] : NAN, 2).text);
}

static char *
sequence_cell (const PltSelection *selection, size_t item, size_t column)
{
  const PltRun *run = selection->run;
  const double *row = sequence_row (run, item);
  const bool is_held_out = row[PLT_SEQUENCE_HELD_OUT] > 0;

  switch (column)
    {
    case COLUMN_NAME:
      return g_strdup (sequence_name (run, item));
    case COLUMN_USE:
      return g_strdup (is_held_out ? _ ("Validation") : _ ("Training"));
    case COLUMN_STEPS:
      return g_strdup (plt_format_exact (row[PLT_SEQUENCE_STEPS]).text);
    case COLUMN_ERROR:
      return g_strdup_printf (is_held_out ? _ ("%s (reconstructed)") : "%s",
                              plt_format_rounded (row[PLT_SEQUENCE_ERROR], 2).text);
    default:
      return format_error (run, item,
                           column == COLUMN_FORECAST ? PLT_SEQUENCE_FORECAST_ERROR
                                                     : PLT_SEQUENCE_BASELINE_ERROR);
    }
}

/* Every sequence is poor at first, which is no cause for warning. */
static double
sequence_concern (const PltSelection *selection, size_t item)
{
  const PltRun *run = selection->run;
  const double *row = sequence_row (run, item);
  const bool is_forecast = row[PLT_SEQUENCE_HELD_OUT] > 0 && has_forecasts (run);
  const double error = row[is_forecast ? PLT_SEQUENCE_FORECAST_ERROR : PLT_SEQUENCE_ERROR];

  if (!plt_status_is_over (run->record->status)
      || error <= (is_forecast ? PLT_MTRNN_POOR_FORECAST : PLT_MTRNN_POOR_ERROR))
    return 0;
  return isnan (error) ? INFINITY : error;
}

static double
sequence_priority (const PltSelection *selection, size_t item)
{
  const PltRun *run = selection->run;
  return fmax (sequence_row (run, item)[PLT_SEQUENCE_ERROR], 0);
}

static PltRecall
recall_of (const PltRun *run)
{
  return (PltRecall){ plt_run_matrix (run, PLT_MTRNN_TARGETS),
                      plt_run_matrix (run, PLT_MTRNN_CLOSED_LOOP), _ ("Closed loop"),
                      plt_run_matrix (run, PLT_MTRNN_SEQUENCES),
                      plt_run_matrix (run, PLT_MTRNN_FORECAST) };
}

static PltFigure *
build_paths (const PltRun *run, size_t item)
{
  return plt_recall_paths (recall_of (run), NULL);
}

static PltFigure *
build_channels (const PltRun *run, size_t item)
{
  return item < count_sequences (run)
             ? plt_recall_over_time (recall_of (run), sequence_name (run, item))
             : NULL;
}

static PltFigure *
build_activity (const PltRun *run, size_t item)
{
  return item < count_sequences (run) ? plt_activity_figure (run, sequence_name (run, item)) : NULL;
}

static const PltFigureSpec figures[] = {
  { .key = "loss", .label = N_ ("Loss"), .build = build_loss, .compared = true },
  { .key = "paths", .label = N_ ("Paths"), .build = build_paths },
  { .key = "frame_loss",
    .label = N_ ("Autoencoder loss"),
    .build = plt_frame_loss_figure,
    .compared = true },
  PLT_FRAMES_FIGURE_SPEC,
  { .key = "closed_loop", .label = N_ ("Closed loop"), .per_item = true, .build = build_channels },
  { .key = "activity", .label = N_ ("Activity"), .per_item = true, .build = build_activity },
  { .key = "components", .label = N_ ("Context"), .build = plt_components_figure },
  { .key = "weights", .label = N_ ("Weights"), .build = plt_weights_figure },
  { NULL },
};

static size_t
list_count (const PltSelection *selection)
{
  return count_sequences (selection->run);
}

static const char *
list_name (const PltSelection *selection, size_t item)
{
  return sequence_name (selection->run, item);
}

static const PltList items = {
  .key = "sequences",
  .title = N_ ("Sequences"),
  .label = N_ ("Sequence"),
  .count = list_count,
  .name = list_name,
  .columns = columns,
  .cell = sequence_cell,
  .fills = fills_column,
  .concern = sequence_concern,
  .priority = sequence_priority,
  .chosen_format = N_ ("the %zu worst-fitted of %zu sequences"),
};

static const PltFigureSpec comparisons[] = {
  { .key = "loss_by_time",
    .label = N_ ("Loss against time"),
    .build = build_loss,
    .against_time = true },
  { NULL },
};

static PltArrangement
arrange (const PltSelection *selection)
{
  return (PltArrangement){ .bands = {
                               { .panes = { { .key = "loss" }, { .key = "paths" } } },
                               { .panes = { { .key = "closed_loop" }, { .key = "activity" } } } } };
}

const PltPresenter plt_mtrnn_presenter = {
  .figures = figures, .lists = { &items }, .arrange = arrange, .comparisons = comparisons
};
