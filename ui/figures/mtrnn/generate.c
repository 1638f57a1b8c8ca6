/* The figures of a network in use. Its items are the sequences that it generated. */
#include "base/format.h"
#include "figures/mtrnn/activity.h"
#include "figures/mtrnn/controls.h"
#include "figures/mtrnn/frames.h"
#include "figures/mtrnn/recall.h"
#include "mtrnn/generate/run.h"
#include "mtrnn/train/results.h"

#include <glib/gi18n.h>

static size_t
count_results (const PltRun *run)
{
  const PltMatrix *results = plt_run_matrix (run, PLT_GENERATE_SEQUENCES);

  return results != NULL ? results->n_rows : 0;
}

static const char *
result_name (const PltRun *run, size_t item)
{
  return plt_matrix_label (plt_run_matrix (run, PLT_GENERATE_SEQUENCES), item);
}

static double
result_value (const PltRun *run, size_t item, PltGeneratedColumn column)
{
  return plt_matrix_row (plt_run_matrix (run, PLT_GENERATE_SEQUENCES), item)[column];
}

static const char *
recognised_as (const PltRun *run, size_t item)
{
  const PltMatrix *distances = plt_run_matrix (run, PLT_GENERATE_DISTANCES);

  for (size_t row = 0; distances != NULL && row < distances->n_rows; row++)
    if (g_str_equal (plt_matrix_label (distances, row), result_name (run, item)))
      return distances->column_names[plt_nearest_state (distances, row)];
  return "–";
}

static const PltItemColumn columns[] = {
  { N_ ("Sequence"), false },
  { N_ ("Steps"), true },
  { N_ ("Error (%)"), true },
  { N_ ("Recognised as"), false },
  { NULL },
};

static char *
result_cell (const PltSelection *selection, size_t item, size_t column)
{
  const PltRun *run = selection->run;
  if (column == 1)
    return g_strdup (plt_format_exact (result_value (run, item, PLT_GENERATED_STEPS)).text);
  if (column == 2)
    return g_strdup (plt_format_rounded (result_value (run, item, PLT_GENERATED_ERROR), 2).text);
  return g_strdup (column == 0 ? result_name (run, item) : recognised_as (run, item));
}

static double
result_concern (const PltSelection *selection, size_t item)
{
  const PltRun *run = selection->run;
  const double error = result_value (run, item, PLT_GENERATED_ERROR);

  return error > PLT_MTRNN_POOR_ERROR ? error : 0;
}

static double
result_priority (const PltSelection *selection, size_t item)
{
  const PltRun *run = selection->run;
  return fmax (result_value (run, item, PLT_GENERATED_ERROR), 0);
}

static const char *
loop_name (const PltParams *params)
{
  const PltGenerateOptions options = PLT_OPTIONS (PltGenerateOptions, params);

  if (options.feed == PLT_FEED_DATA)
    return _ ("Open loop");
  if (options.feed == PLT_FEED_OUTPUT && options.open_channels == NULL)
    return _ ("Closed loop");
  return _ ("Mixed loop");
}

static PltRecall
outputs_of (const PltRun *run)
{
  return (PltRecall){ plt_run_matrix (run, PLT_GENERATE_TARGETS),
                      plt_run_matrix (run, PLT_GENERATED), loop_name (run->record->params), NULL,
                      NULL };
}

static PltFigure *
build_paths (const PltRun *run, size_t item)
{
  return plt_recall_paths (outputs_of (run), NULL);
}

static PltFigure *
build_output (const PltRun *run, size_t item)
{
  return item < count_results (run)
             ? plt_recall_over_time (outputs_of (run), result_name (run, item))
             : NULL;
}

static PltFigure *
build_activity (const PltRun *run, size_t item)
{
  return item < count_results (run) ? plt_activity_figure (run, result_name (run, item)) : NULL;
}

static const PltFigureSpec figures[] = {
  { .key = "paths", .label = N_ ("Paths"), .build = build_paths },
  { .key = "components", .label = N_ ("Context"), .build = plt_components_figure },
  { .key = "weights", .label = N_ ("Weights"), .build = plt_weights_figure },
  PLT_FRAMES_FIGURE_SPEC,
  { .key = "output", .label = N_ ("Output"), .per_item = true, .build = build_output },
  { .key = "activity", .label = N_ ("Activity"), .per_item = true, .build = build_activity },
  { NULL },
};

static size_t
list_count (const PltSelection *selection)
{
  return count_results (selection->run);
}

static const char *
list_name (const PltSelection *selection, size_t item)
{
  return result_name (selection->run, item);
}

static const PltList items = {
  .key = "sequences",
  .title = N_ ("Sequences"),
  .label = N_ ("Sequence"),
  .count = list_count,
  .name = list_name,
  .columns = columns,
  .cell = result_cell,
  .concern = result_concern,
  .priority = result_priority,
  .chosen_format = N_ ("the %zu of %zu sequences that are of most concern"),
};

static PltArrangement
arrange (const PltSelection *selection)
{
  return (
      PltArrangement){ .bands = { { .panes = { { .key = "paths" }, { .key = "components" } } },
                                  { .panes = { { .key = "output" }, { .key = "activity" } } } } };
}

const PltPresenter plt_generate_presenter = {
  .figures = figures, .controls = plt_generate_controls, .lists = { &items }, .arrange = arrange
};
