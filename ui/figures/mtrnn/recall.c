#include "figures/mtrnn/recall.h"

#include "mtrnn/train/results.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_CHANNEL_PANELS 24
#define MAX_PATH_PANELS 12
#define MAX_STACKED_PANELS 4

typedef struct
{
  const double *values;
  size_t n_steps, n_channels;
  size_t first; /* The step that the values start at. */
} Steps;

static Steps
find_steps (const PltMatrix *matrix, const char *sequence)
{
  Steps steps = { 0 };

  for (size_t row = 0; matrix != NULL && row < matrix->n_rows; row++)
    if (g_str_equal (plt_matrix_label (matrix, row), sequence) && steps.n_steps++ == 0)
      steps = (Steps){ plt_matrix_row (matrix, row), 1, matrix->n_columns, 0 };
  return steps;
}

static PltSamples
channel (Steps steps, size_t index)
{
  return (PltSamples){ .values = steps.values + index, .stride = steps.n_channels };
}

/* An @x_channel of -1 is time. */
static void
add_line (PltPanel *panel, PltLineSpec line, Steps steps, ptrdiff_t x_channel, size_t y_channel)
{
  if (steps.n_steps == 0)
    return;
  line.n_points = steps.n_steps;
  line.x = x_channel >= 0 ? channel (steps, (size_t) x_channel)
                          : (PltSamples){ .first = (double) steps.first, .step = 1 };
  line.y = channel (steps, y_channel);
  plt_panel_add_line (panel, &line);
}

/* Returns: the row of scores of @sequence if it was held out, or else NULL. */
static const double *
find_held_out (PltRecall recall, const char *sequence)
{
  for (size_t row = 0; recall.scores != NULL && row < recall.scores->n_rows; row++)
    if (plt_matrix_row (recall.scores, row)[PLT_SEQUENCE_HELD_OUT] > 0
        && g_str_equal (plt_matrix_label (recall.scores, row), sequence))
      return plt_matrix_row (recall.scores, row);
  return NULL;
}

/* From the last step that the network read. */
static Steps
find_forecast (PltRecall recall, const char *sequence, const double *scores)
{
  const Steps all = find_steps (recall.forecasts, sequence);

  if (all.n_steps == 0 || recall.scores->n_columns <= PLT_SEQUENCE_PREFIX)
    return (Steps){ 0 };

  const size_t first = MIN ((size_t) scores[PLT_SEQUENCE_PREFIX], all.n_steps) - 1;
  return (Steps){ all.values + first * all.n_channels, all.n_steps - first, all.n_channels, first };
}

/* The output is dashed, so that the target shows through where they agree. */
static void
add_lines (PltPanel *panel, PltRecall recall, const char *sequence, ptrdiff_t x_channel,
           size_t y_channel)
{
  const Steps targets = find_steps (recall.targets, sequence);
  const double *held_out = find_held_out (recall, sequence);
  const PltLineSpec output = { .name = held_out != NULL ? _ ("Reconstruction") : recall.output_name,
                               .colour = held_out != NULL ? 2 : 0,
                               .dashed = targets.n_steps > 0 };

  add_line (panel, (PltLineSpec){ .name = _ ("Target"), .colour = PLT_COLOUR_NEUTRAL }, targets,
            x_channel, y_channel);
  add_line (panel, output, find_steps (recall.outputs, sequence), x_channel, y_channel);
  if (held_out != NULL)
    add_line (panel, (PltLineSpec){ .name = _ ("Forecast"), .colour = 3 },
              find_forecast (recall, sequence, held_out), x_channel, y_channel);
}

static void
note_omission (PltFigure *figure, const char *format, size_t n_shown, size_t n_all)
{
  g_autofree char *note = g_strdup_printf (format, n_shown, n_all);

  if (n_shown < n_all)
    plt_figure_set_note (figure, note);
}

PltFigure *
plt_recall_over_time (PltRecall recall, const char *sequence)
{
  if (recall.outputs == NULL)
    return NULL;

  const size_t n_panels = MIN (recall.outputs->n_columns, MAX_CHANNEL_PANELS);
  const PltAxisSpec time = { .title = _ ("Step"), .whole_numbers = true, .shared = true };
  g_autofree char *title = g_strdup_printf (
      _ ("%s: “%s”"),
      find_held_out (recall, sequence) != NULL ? _ ("Held out") : recall.output_name, sequence);
  PltFigure *figure = plt_figure_new (title, MIN ((n_panels - 1) / MAX_STACKED_PANELS + 1, 3));

  for (size_t c = 0; c < n_panels; c++)
    add_lines (plt_figure_add_panel (figure, NULL, &time,
                                     &(PltAxisSpec){ .title = recall.outputs->column_names[c] }),
               recall, sequence, -1, c);
  note_omission (figure, _ ("The first %zu of %zu channels."), n_panels, recall.outputs->n_columns);
  return figure;
}

static GPtrArray *
list_sequences (const PltMatrix *steps, const char *only)
{
  GPtrArray *names = g_ptr_array_new ();

  for (size_t row = 0; row < steps->n_rows; row++)
    {
      const char *name = plt_matrix_label (steps, row);

      if ((row == 0 || !g_str_equal (name, plt_matrix_label (steps, row - 1)))
          && (only == NULL || g_str_equal (name, only)))
        g_ptr_array_add (names, (void *) name);
    }
  return names;
}

static void
add_path (PltFigure *figure, PltRecall recall, const char *sequence)
{
  char *const *channels = recall.outputs->column_names;
  const Steps steps = find_steps (recall.outputs, sequence);
  PltPanel *panel = plt_figure_add_panel (figure, sequence, &(PltAxisSpec){ .title = channels[0] },
                                          &(PltAxisSpec){ .title = channels[1] });

  plt_panel_keep_aspect (panel);
  add_lines (panel, recall, sequence, 0, 1);
  plt_panel_add_points (panel, &(PltLineSpec){ .name = _ ("Start"),
                                               .n_points = 1,
                                               .x = channel (steps, 0),
                                               .y = channel (steps, 1),
                                               .colour = 1 });
}

PltFigure *
plt_recall_paths (PltRecall recall, const char *sequence)
{
  if (recall.outputs == NULL || recall.outputs->n_columns < 2)
    return NULL;

  g_autoptr (GPtrArray) names = list_sequences (recall.outputs, sequence);
  const size_t n_panels = MIN (names->len, MAX_PATH_PANELS);
  const size_t n_columns =
      n_panels == 7 || n_panels == 8 ? 4 : (size_t) ceil (sqrt ((double) n_panels));
  g_autofree char *title = g_strdup_printf (_ ("%s as a path"), recall.output_name);
  PltFigure *figure = plt_figure_new (title, MAX (n_columns, 1));

  for (size_t i = 0; i < n_panels; i++)
    add_path (figure, recall, names->pdata[i]);
  note_omission (figure, _ ("The first %zu of %zu sequences."), n_panels, names->len);
  return figure;
}
