/* The figures of a training run, and its list of sequences. */
#include "base/format.h"
#include "figures/mtrnn/activity.h"
#include "figures/mtrnn/arrange.h"
#include "figures/mtrnn/channels.h"
#include "figures/mtrnn/forecast.h"
#include "figures/mtrnn/frames.h"
#include "figures/mtrnn/over-time.h"
#include "figures/mtrnn/paths.h"
#include "figures/mtrnn/recall.h"
#include "figures/mtrnn/tasks.h"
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

  /* The last network needs no mark. Until the end, only patience may go back to an earlier one. */
  if (best.x.first < plt_record_metric (record, "iterations")
      && (record->status == PLT_STATUS_FINISHED
          || plt_mtrnn_options (record->params).patience >= 0))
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

enum
{
  COLUMN_NAME,
  COLUMN_TASK,
  COLUMN_HELD_OUT,
  COLUMN_STEPS,
  COLUMN_ERROR, /* Of a trained sequence's closed loop, or of a held-out one's forecast. */
  COLUMN_BASELINE,
  COLUMN_RECONSTRUCTION,
};

static const PltItemColumn columns[] = {
  { .heading = N_ ("Sequence") },
  { .heading = N_ ("Task") },
  { .heading = N_ ("Held out"), .is_brief = true },
  { .heading = N_ ("Steps"), .is_number = true },
  { .heading = N_ ("Error (%)"), .is_number = true, .is_brief = true },
  { .heading = N_ ("Baseline (%)"), .is_number = true },
  { .heading = N_ ("Reconstruction (%)"), .is_number = true },
  { NULL },
};

static bool
fills_column (const PltSelection *selection, size_t column)
{
  const PltRecall recall = plt_recall_of (selection->run);
  bool has_held_out = false;

  if (column == COLUMN_TASK)
    return plt_sequence_list_has_tasks (selection);
  if (column == COLUMN_BASELINE)
    return recall.forecasts != NULL;
  if (column != COLUMN_HELD_OUT && column != COLUMN_RECONSTRUCTION)
    return true;
  for (size_t item = 0; recall.sequences != NULL && item < recall.sequences->n_rows; item++)
    has_held_out |= plt_recall_is_held_out (&recall, item);
  return has_held_out;
}

/* Returns: NaN for a column that the run lacks. */
static double
stored_score (const PltSelection *selection, size_t item, PltSequenceColumn column)
{
  const PltMatrix *scores = plt_run_matrix (selection->run, PLT_MTRNN_SEQUENCES);

  return column < scores->n_columns ? plt_matrix_row (scores, item)[column] : NAN;
}

static double
sequence_value (const PltSelection *selection, size_t item, size_t column)
{
  const bool is_held_out = stored_score (selection, item, PLT_SEQUENCE_HELD_OUT) > 0;

  switch (column)
    {
    case COLUMN_STEPS:
      return stored_score (selection, item, PLT_SEQUENCE_STEPS);
    case COLUMN_ERROR:
      return stored_score (selection, item,
                           is_held_out ? PLT_SEQUENCE_FORECAST_ERROR : PLT_SEQUENCE_ERROR);
    case COLUMN_BASELINE:
      return stored_score (selection, item, PLT_SEQUENCE_BASELINE_ERROR);
    case COLUMN_RECONSTRUCTION:
      return is_held_out ? stored_score (selection, item, PLT_SEQUENCE_ERROR) : NAN;
    default:
      return NAN;
    }
}

static char *
sequence_cell (const PltSelection *selection, size_t item, size_t column)
{
  const PltRecall recall = plt_recall_of (selection->run);

  switch (column)
    {
    case COLUMN_NAME:
      return g_strdup (plt_matrix_label (recall.sequences, item));
    case COLUMN_TASK:
      return plt_task_of (recall.sequences, item);
    case COLUMN_HELD_OUT:
      return g_strdup (plt_recall_is_held_out (&recall, item) ? _ ("Yes") : "");
    case COLUMN_STEPS:
      return g_strdup (plt_format_whole (sequence_value (selection, item, column)).text);
    default:
      return plt_format_error_cell (sequence_value (selection, item, column));
    }
}

/* Every sequence is poor at first, which is no cause for warning. */
static double
sequence_concern (const PltSelection *selection, size_t item)
{
  const bool is_forecast = stored_score (selection, item, PLT_SEQUENCE_PREFIX) > 0;
  const double error = stored_score (
      selection, item, is_forecast ? PLT_SEQUENCE_FORECAST_ERROR : PLT_SEQUENCE_ERROR);

  if (!plt_status_is_over (selection->run->record->status)
      || error <= (is_forecast ? PLT_MTRNN_POOR_FORECAST : PLT_MTRNN_POOR_ERROR))
    return 0;
  return isnan (error) ? INFINITY : error;
}

static double
sequence_priority (const PltSelection *selection, size_t item)
{
  return fmax (stored_score (selection, item, PLT_SEQUENCE_ERROR), 0);
}

static const PltList sequences = {
  .key = "sequences",
  .title = N_ ("Sequences"),
  .label = N_ ("Sequence"),
  .most_picks = PLT_MAX_PICKS,
  .count = plt_sequence_list_count,
  .name = plt_sequence_list_name,
  .columns = columns,
  .cell = sequence_cell,
  .value = sequence_value,
  .fills = fills_column,
  .concern = sequence_concern,
  .priority = sequence_priority,
  .chosen_format = N_ ("the %zu worst-fitted of %zu sequences"),
  .pick_at_first = plt_sequence_list_pick_at_first,
};

static const PltFigureSpec figures[] = {
  { .key = "loss", .label = N_ ("Loss"), .build = build_loss, .compared = true },
  PLT_PATHS_FIGURE_SPEC,
  { .key = "frame_loss",
    .label = N_ ("Autoencoder loss"),
    .build = plt_frame_loss_figure,
    .compared = true },
  PLT_FRAMES_FIGURE_SPEC,
  PLT_OVER_TIME_FIGURE_SPEC ("closed_loop", N_ ("Closed loop")),
  { .key = "forecast", .label = N_ ("Forecasts"), .build = plt_forecast_figure },
  { .key = "activity", .label = N_ ("Activity"), .per_item = true, .build = plt_activity_figure },
  { .key = "components",
    .label = N_ ("Context"),
    .build = plt_components_figure,
    .follow = plt_sequence_list_follow },
  { .key = "weights", .label = N_ ("Weights"), .build = plt_weights_figure },
  { NULL },
};

static const PltFigureSpec comparisons[] = {
  { .key = "loss_by_time",
    .label = N_ ("Loss against time"),
    .build = build_loss,
    .against_time = true },
  { NULL },
};

const PltPresenter plt_mtrnn_presenter = {
  .figures = figures,
  .explored = plt_network_explored,
  .comparisons = comparisons,
  .lists = { [PLT_SEQUENCE_LIST] = &sequences, [PLT_CHANNEL_LIST] = &plt_channel_list },
  .front_list = plt_network_front_list,
  .arrange = plt_network_arrange,
  .reports_seed = true,
  .report_opening =
      (const char *const[]){ "loss", "paths", "frames", "closed_loop", "forecast", NULL },
  .count_steps = plt_sequence_list_count_steps,
};
