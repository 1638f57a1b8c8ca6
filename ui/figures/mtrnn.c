/* The figures of a training run. Its items are its sequences. */
#include "core/format.h"
#include "figures/frames.h"
#include "figures/insides.h"
#include "figures/recall.h"
#include "mtrnn/choices.h"
#include "mtrnn/results.h"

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

  const PltChoice *measure = &plt_mtrnn_loss_choices[plt_params_choice (record->params, "loss")];
  PltFigure *figure = plt_figure_new (_ ("Loss"), 1);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = _ ("Iteration"), .whole_numbers = true },
      &(PltAxisSpec){ .title = _ (measure->label), .logarithmic = true });

  add_curve (panel, loss,
             (PltLineSpec){ .name = _ ("Training"),
                            .diverged = g_strcmp0 (record->ending, "diverged") == 0 });
  add_curve (panel, plt_run_matrix (run, PLT_MTRNN_VALIDATION),
             (PltLineSpec){ .name = _ ("Validation"), .colour = 1, .marked = true });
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

static const PltItemColumn columns[] = {
  { N_ ("Sequence"), false },
  { N_ ("Used for"), false },
  { N_ ("Steps"), true },
  { N_ ("Closed-loop error (%)"), true },
  { NULL },
};

static char *
sequence_cell (const PltRun *run, size_t item, size_t column)
{
  const double *row = sequence_row (run, item);
  const PltNumberText n_steps = plt_format_exact (row[PLT_SEQUENCE_STEPS]);
  const PltNumberText error = plt_format_rounded (row[PLT_SEQUENCE_ERROR], 2);
  const char *const cells[] = { sequence_name (run, item),
                                row[PLT_SEQUENCE_HELD_OUT] > 0 ? _ ("Validation") : _ ("Training"),
                                n_steps.text, error.text };

  return g_strdup (cells[column]);
}

/* Every sequence is poor at first, which is no cause for warning. */
static double
sequence_concern (const PltRun *run, size_t item)
{
  const double error = sequence_row (run, item)[PLT_SEQUENCE_ERROR];

  if (!plt_status_is_over (run->record->status) || error <= PLT_MTRNN_POOR_ERROR)
    return 0;
  return isnan (error) ? INFINITY : error;
}

static PltRecall
recall_of (const PltRun *run)
{
  return (PltRecall){ plt_run_matrix (run, PLT_MTRNN_TARGETS),
                      plt_run_matrix (run, PLT_MTRNN_CLOSED_LOOP), _ ("Closed loop") };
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
  { .key = "loss",
    .label = N_ ("Loss"),
    .page = PLT_PAGE_OVERVIEW,
    .build = build_loss,
    .compared = true },
  { .key = "paths", .label = N_ ("Paths"), .page = PLT_PAGE_OVERVIEW, .build = build_paths },
  { .key = "frame_loss",
    .label = N_ ("Autoencoder loss"),
    .page = PLT_PAGE_OVERVIEW,
    .build = plt_frame_loss_figure,
    .compared = true },
  PLT_FILM_FIGURE_SPEC,
  { .key = "closed_loop",
    .label = N_ ("Closed loop"),
    .page = PLT_PAGE_RESULTS,
    .per_item = true,
    .build = build_channels },
  { .key = "activity",
    .label = N_ ("Activity"),
    .page = PLT_PAGE_RESULTS,
    .per_item = true,
    .build = build_activity },
  { .key = "components",
    .label = N_ ("Context"),
    .page = PLT_PAGE_RESULTS,
    .build = plt_components_figure },
  { .key = "weights",
    .label = N_ ("Weights"),
    .page = PLT_PAGE_RESULTS,
    .build = plt_weights_figure },
  { NULL },
};

static const PltItems items = {
  .label = N_ ("Sequence"),
  .count = count_sequences,
  .name = sequence_name,
  .columns = columns,
  .cell = sequence_cell,
  .concern = sequence_concern,
};

static const PltFigureSpec comparisons[] = {
  { .key = "loss_by_time",
    .label = N_ ("Loss against time"),
    .build = build_loss,
    .against_time = true },
  { NULL },
};

const PltPresenter plt_mtrnn_presenter = { .figures = figures,
                                           .items = &items,
                                           .comparisons = comparisons };
