#include "figures/mtrnn/activity.h"

#include "mtrnn/network/activity.h"
#include "mtrnn/network/pca.h"

#include <glib/gi18n.h>

#define MAX_NAMED_PATHS 12

typedef struct
{
  size_t first, n;
} Stretch;

/* The rows from @first on that have its label. */
static Stretch
sequence_at (const PltMatrix *steps, size_t first)
{
  Stretch rows = { first, 0 };

  while (first + rows.n < steps->n_rows
         && g_str_equal (plt_matrix_label (steps, first + rows.n), plt_matrix_label (steps, first)))
    rows.n++;
  return rows;
}

static size_t
count_sequences (const PltMatrix *steps)
{
  size_t n = 0;

  for (size_t first = 0; first < steps->n_rows; first += sequence_at (steps, first).n)
    n++;
  return n;
}

static void
add_timescale (PltFigure *figure, const PltMatrix *activity, Stretch rows, Stretch units,
               const PltAxisSpec *y)
{
  const PltAxisSpec time = { .title = _ ("Step"), .whole_numbers = true, .shared = true };
  g_autofree double *values = g_malloc_n (units.n * rows.n, sizeof (double));

  if (units.n == 0)
    return;
  for (size_t t = 0; t < rows.n; t++)
    for (size_t i = 0; i < units.n; i++)
      values[i * rows.n + t] = plt_matrix_row (activity, rows.first + t)[units.first + i];
  plt_panel_add_heat_map (
      plt_figure_add_panel (figure, NULL, &time, y),
      &(PltHeatMapSpec){
          .name = _ ("Activity"), .n_rows = units.n, .n_columns = rows.n, .values = values });
}

PltFigure *
plt_activity_figure (const PltRun *run, const char *sequence)
{
  const PltMatrix *activity = plt_run_matrix (run, PLT_ACTIVITY_BY_STEP);
  uint32_t first = 0;

  if (activity == NULL
      || !g_ptr_array_find_with_equal_func (activity->row_labels, sequence, g_str_equal, &first))
    return NULL;

  const double *units = plt_run_matrix (run, PLT_ACTIVITY_UNITS)->values;
  const size_t n_fast = (size_t) units[PLT_UNITS_FAST], n_slow = (size_t) units[PLT_UNITS_SLOW];
  const size_t n_channels = activity->n_columns - n_fast - n_slow;
  const Stretch rows = sequence_at (activity, first);
  g_autofree const char **channels = g_new0 (const char *, n_channels + 1);
  g_autofree char *title = g_strdup_printf (_ ("Activity: “%s”"), sequence);
  PltFigure *figure = plt_figure_new (title, 1);

  memcpy (channels, activity->column_names, n_channels * sizeof (char *));
  add_timescale (figure, activity, rows, (Stretch){ 0, n_channels },
                 &(PltAxisSpec){ .title = _ ("Output"), .labels = channels });
  add_timescale (figure, activity, rows, (Stretch){ n_channels, n_fast },
                 &(PltAxisSpec){ .title = _ ("Fast unit"), .whole_numbers = true });
  add_timescale (figure, activity, rows, (Stretch){ n_channels + n_fast, n_slow },
                 &(PltAxisSpec){ .title = _ ("Slow unit"), .whole_numbers = true });
  return figure;
}

static void
add_context (PltFigure *figure, const PltRun *run, size_t column, const char *title)
{
  const PltMatrix *scores = plt_run_matrix (run, PLT_ACTIVITY_COMPONENTS);
  const double *shares = plt_run_matrix (run, PLT_ACTIVITY_VARIANCE)->values + column;
  const bool is_crowd = count_sequences (scores) > MAX_NAMED_PATHS;
  g_autofree char *x = g_strdup_printf (_ ("Component 1 (%.0f %%)"), 100 * shares[0]);
  g_autofree char *y = g_strdup_printf (_ ("Component 2 (%.0f %%)"), 100 * shares[1]);
  PltPanel *panel = plt_figure_add_panel (figure, title, &(PltAxisSpec){ .title = x },
                                          &(PltAxisSpec){ .title = y });

  for (size_t first = 0, index = 0; first < scores->n_rows; index++)
    {
      const double *start = plt_matrix_row (scores, first) + column;
      PltLineSpec path = { .name = is_crowd ? NULL : plt_matrix_label (scores, first),
                           .n_points = sequence_at (scores, first).n,
                           .x = { .values = start, .stride = scores->n_columns },
                           .y = { .values = start + 1, .stride = scores->n_columns },
                           .colour = is_crowd ? 0 : (int32_t) index,
                           .faint = is_crowd };

      plt_panel_add_line (panel, &path);
      first += path.n_points;
      path.n_points = 1;
      plt_panel_add_points (panel, &path);
    }
}

PltFigure *
plt_components_figure (const PltRun *run, size_t item)
{
  if (plt_run_matrix (run, PLT_ACTIVITY_COMPONENTS) == NULL)
    return NULL;

  const bool has_slow = plt_run_matrix (run, PLT_ACTIVITY_UNITS)->values[PLT_UNITS_SLOW] > 0;
  PltFigure *figure = plt_figure_new (_ ("Context on its principal components"), has_slow ? 2 : 1);

  add_context (figure, run, 0, _ ("Fast units"));
  if (has_slow)
    add_context (figure, run, PLT_N_COMPONENTS, _ ("Slow units"));
  plt_figure_set_note (figure, _ ("Markers show the first step. Percentages are of the variance."));
  return figure;
}

static void
mark_timescales (PltPanel *panel, const double *units)
{
  const char *const names[] = { _ ("I/O"), _ ("Fast"), _ ("Slow") };
  double edge = -0.5;

  for (int32_t group = PLT_UNITS_IO; group <= PLT_UNITS_SLOW && units[group] > 0; group++)
    {
      const double width = units[group] / units[PLT_UNITS_PER_CELL];

      if (group != PLT_UNITS_IO)
        {
          plt_panel_add_rule (panel, PLT_AXIS_X, edge);
          plt_panel_add_rule (panel, PLT_AXIS_Y, edge);
        }
      plt_panel_add_heading (panel, edge + 0.5, edge + width - 0.5, names[group], group);
      edge += width;
    }
}

PltFigure *
plt_weights_figure (const PltRun *run, size_t item)
{
  const PltMatrix *weights = plt_run_matrix (run, PLT_ACTIVITY_WEIGHTS);

  if (weights == NULL)
    return NULL;

  const double *units = plt_run_matrix (run, PLT_ACTIVITY_UNITS)->values;
  const bool is_pooled = units[PLT_UNITS_PER_CELL] > 1;
  g_autofree char *note =
      g_strdup_printf (_ ("A group has %.0f units, and a cell shows its strongest weight."),
                       units[PLT_UNITS_PER_CELL]);
  PltFigure *figure = plt_figure_new (_ ("Weights"), 1);
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL,
      &(PltAxisSpec){ .title = is_pooled ? _ ("From group") : _ ("From unit"),
                      .whole_numbers = true },
      &(PltAxisSpec){ .title = is_pooled ? _ ("To group") : _ ("To unit"), .whole_numbers = true });

  plt_panel_keep_aspect (panel);
  plt_panel_add_heat_map (panel, &(PltHeatMapSpec){ .name = _ ("Weight"),
                                                    .n_rows = weights->n_rows,
                                                    .n_columns = weights->n_columns,
                                                    .values = weights->values });
  mark_timescales (panel, units);
  if (is_pooled)
    plt_figure_set_note (figure, note);
  return figure;
}
