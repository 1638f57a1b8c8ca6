/* The figures of a network in use, and the list of the sequences that it generated. */
#include "base/format.h"
#include "figures/mtrnn/activity.h"
#include "figures/mtrnn/arrange.h"
#include "figures/mtrnn/channels.h"
#include "figures/mtrnn/controls.h"
#include "figures/mtrnn/frames.h"
#include "figures/mtrnn/over-time.h"
#include "figures/mtrnn/paths.h"
#include "figures/mtrnn/recall.h"
#include "figures/mtrnn/tasks.h"
#include "mtrnn/generate/run.h"
#include "mtrnn/train/results.h"

#include <glib/gi18n.h>

enum
{
  COLUMN_NAME,
  COLUMN_TASK,
  COLUMN_STEPS,
  COLUMN_RECOGNISED,
  COLUMN_ERROR,
};

static const PltItemColumn columns[] = {
  { .heading = N_ ("Sequence") },
  { .heading = N_ ("Task") },
  { .heading = N_ ("Steps"), .is_number = true },
  { .heading = N_ ("Recognised as") },
  { .heading = N_ ("Error (%)"), .is_number = true, .is_brief = true },
  { NULL },
};

static bool
fills_column (const PltSelection *selection, size_t column)
{
  switch (column)
    {
    case COLUMN_TASK:
      return plt_sequence_list_has_tasks (selection);
    case COLUMN_RECOGNISED:
      return plt_run_matrix (selection->run, PLT_GENERATE_DISTANCES) != NULL;
    case COLUMN_ERROR:
      return plt_run_matrix (selection->run, PLT_GENERATE_TARGETS) != NULL;
    default:
      return true;
    }
}

static double
result_value (const PltSelection *selection, size_t item, size_t column)
{
  const double *row =
      plt_matrix_row (plt_run_matrix (selection->run, PLT_GENERATE_SEQUENCES), item);

  if (column == COLUMN_STEPS)
    return row[PLT_GENERATED_STEPS];
  return column == COLUMN_ERROR ? row[PLT_GENERATED_ERROR] : NAN;
}

static const char *
recognised_as (const PltRun *run, const char *sequence)
{
  const PltMatrix *distances = plt_run_matrix (run, PLT_GENERATE_DISTANCES);

  for (size_t row = 0; distances != NULL && row < distances->n_rows; row++)
    if (g_str_equal (plt_matrix_label (distances, row), sequence))
      return plt_recognised_as (plt_recognition_of (run), row) ?: _ ("None of these");
  return "–";
}

static char *
result_cell (const PltSelection *selection, size_t item, size_t column)
{
  const PltMatrix *results = plt_run_matrix (selection->run, PLT_GENERATE_SEQUENCES);

  switch (column)
    {
    case COLUMN_NAME:
      return g_strdup (plt_matrix_label (results, item));
    case COLUMN_TASK:
      return plt_task_of (results, item);
    case COLUMN_STEPS:
      return g_strdup (plt_format_whole (result_value (selection, item, column)).text);
    case COLUMN_RECOGNISED:
      return g_strdup (recognised_as (selection->run, plt_matrix_label (results, item)));
    default:
      return plt_format_error_cell (result_value (selection, item, column));
    }
}

static double
result_concern (const PltSelection *selection, size_t item)
{
  const double error = result_value (selection, item, COLUMN_ERROR);

  return error > PLT_MTRNN_POOR_ERROR ? error : 0;
}

static double
result_priority (const PltSelection *selection, size_t item)
{
  return fmax (result_value (selection, item, COLUMN_ERROR), 0);
}

static const PltList sequences = {
  .key = "sequences",
  .title = N_ ("Sequences"),
  .label = N_ ("Sequence"),
  .most_picks = PLT_MAX_PICKS,
  .count = plt_sequence_list_count,
  .name = plt_sequence_list_name,
  .columns = columns,
  .cell = result_cell,
  .value = result_value,
  .fills = fills_column,
  .concern = result_concern,
  .priority = result_priority,
  .chosen_format = N_ ("the %zu of %zu sequences that are of most concern"),
  .pick_at_first = plt_sequence_list_pick_at_first,
};

static const PltFigureSpec figures[] = {
  PLT_PATHS_FIGURE_SPEC,
  { .key = "components",
    .label = N_ ("Context"),
    .build = plt_components_figure,
    .follow = plt_sequence_list_follow },
  { .key = "weights", .label = N_ ("Weights"), .build = plt_weights_figure },
  PLT_FRAMES_FIGURE_SPEC,
  PLT_OVER_TIME_FIGURE_SPEC ("output", N_ ("Output")),
  { .key = "activity", .label = N_ ("Activity"), .per_item = true, .build = plt_activity_figure },
  { NULL },
};

const PltPresenter plt_generate_presenter = {
  .figures = figures,
  .explored = plt_network_explored,
  .lists = { [PLT_SEQUENCE_LIST] = &sequences, [PLT_CHANNEL_LIST] = &plt_channel_list },
  .controls = plt_generate_controls,
  .front_list = plt_network_front_list,
  .arrange = plt_network_arrange,
  .report_opening = (const char *const[]){ "paths", "frames", "output", NULL },
  .count_steps = plt_sequence_list_count_steps,
};
