#include "figures/mtrnn/activity.h"

#include "figures/mtrnn/shown.h"
#include "mtrnn/network/activity.h"
#include "mtrnn/network/pca.h"

#include <glib/gi18n.h>

#define MOST_SOLID_PATHS 60

static size_t
count_units (const PltRun *run, PltUnitColumn group)
{
  return (size_t) plt_run_matrix (run, PLT_ACTIVITY_UNITS)->values[group];
}

/* Returns: the step of a sequence that the first activities produce, which is the delay less 1. */
static size_t
first_active_step (const PltRun *run)
{
  GBytes *file = plt_run_file (run, PLT_NETWORK_FILE);
  g_autoptr (PltMtrnn) network = file != NULL ? plt_mtrnn_from_bytes (file, NULL) : NULL;

  return network != NULL ? network->model.delay - 1 : 0;
}

/* Returns: (transfer full): the columns of @n_units from @first_unit on, as size_t from 0. If they
 * are @sorted, like units are neighbours: those that are high, then falling, low and rising. A map
 * with more rows than pixels would otherwise average to nothing. */
static GArray *
order_units (PltStretch activity, size_t first_unit, size_t n_units, bool sorted)
{
  GArray *order = g_array_new (false, false, sizeof (size_t));
  g_autofree double *angles = g_new0 (double, n_units);

  for (size_t i = 0; i < n_units; i++)
    {
      double level = 0, fall = 0;

      for (size_t t = 0; sorted && t < activity.n_steps; t++)
        {
          const double value = activity.values[t * activity.n_columns + first_unit + i];

          level += value;
          fall += value * (2 - (4 * (double) t + 2) / (double) activity.n_steps);
        }
      angles[i] = atan2 (fall, -level);
      g_array_append_val (order, i);
    }
  if (sorted)
    plt_sort_items (order, angles);
  return order;
}

/* An axis without ticks has its units sorted, and a reading gives their numbers. */
static void
add_timescale (PltFigure *figure, PltStretch activity, size_t first_unit, size_t n_units,
               PltAxisSpec y)
{
  const PltAxisSpec time = { .title = _ ("Step"), .whole_numbers = true, .shared = true };
  const size_t n_steps = activity.n_steps;

  if (n_units == 0)
    return;

  g_autoptr (GArray) order = order_units (activity, first_unit, n_units, y.no_ticks);
  g_autofree double *values = g_malloc_n (n_units * n_steps, sizeof (double));
  g_auto (GStrv) numbers = g_new0 (char *, n_units + 1);

  for (size_t i = 0; i < n_units; i++)
    {
      const size_t unit = g_array_index (order, size_t, i);

      numbers[i] = g_strdup_printf ("%zu", unit);
      for (size_t t = 0; t < n_steps; t++)
        values[i * n_steps + t] = activity.values[t * activity.n_columns + first_unit + unit];
    }
  y.labels = y.no_ticks ? (const char *const *) numbers : y.labels;

  PltPanel *panel = plt_figure_add_panel (figure, NULL, &time, &y);
  plt_panel_add_heat_map (panel, &(PltHeatMapSpec){ .name = _ ("Activity"),
                                                    .n_rows = n_units,
                                                    .n_columns = n_steps,
                                                    .values = values });
  plt_panel_show_playhead (panel, -(double) activity.first, 1);
}

/* A brief figure leaves out the outputs, which the channels show, and the numbers of the units. */
static PltFigure *
draw_activity (const PltRun *run, size_t sequence, bool is_brief)
{
  const PltMatrix *all = plt_run_matrix (run, PLT_ACTIVITY_BY_STEP);
  const PltMatrix *sequences = plt_recall_of (run).sequences;

  if (all == NULL || sequences == NULL || sequence >= sequences->n_rows)
    return NULL;

  g_autoptr (GHashTable) stretches = plt_stretches_new (all);
  PltStretch activity = plt_stretches_find (stretches, plt_matrix_label (sequences, sequence));
  if (activity.n_steps == 0)
    return NULL;

  const size_t n_fast = count_units (run, PLT_UNITS_FAST),
               n_slow = count_units (run, PLT_UNITS_SLOW);
  const size_t n_channels = all->n_columns - n_fast - n_slow;
  g_autofree const char **channels = g_new0 (const char *, n_channels + 1);
  g_autofree char *title =
      g_strdup_printf (_ ("Activity: “%s”"), plt_matrix_label (sequences, sequence));
  PltFigure *figure = plt_figure_new (title, 1);

  activity.first = is_brief ? first_active_step (run) : 0;
  memcpy (channels, all->column_names, n_channels * sizeof (char *));
  add_timescale (figure, activity, 0, is_brief ? 0 : n_channels,
                 (PltAxisSpec){ .title = _ ("Output"), .labels = channels });
  add_timescale (
      figure, activity, n_channels, n_fast,
      (PltAxisSpec){ .title = is_brief ? _ ("Fast") : _ ("Fast unit"), .no_ticks = is_brief });
  add_timescale (
      figure, activity, n_channels + n_fast, n_slow,
      (PltAxisSpec){ .title = is_brief ? _ ("Slow") : _ ("Slow unit"), .no_ticks = is_brief });
  return figure;
}

PltFigure *
plt_activity_figure (const PltRun *run, size_t sequence)
{
  return draw_activity (run, sequence, false);
}

PltFigure *
plt_picked_activity_figure (const PltSelection *selection)
{
  return draw_activity (selection->run, plt_selection_first (selection, PLT_SEQUENCE_LIST), true);
}

/* The two components from @column on. Played paths are @shown in other plots, which name them. */
static void
add_context (PltFigure *figure, const char *title, const PltRun *run, const PltShown *shown,
             size_t column, bool is_played)
{
  g_autoptr (GHashTable) paths = plt_stretches_new (plt_run_matrix (run, PLT_ACTIVITY_COMPONENTS));
  const double *shares = plt_run_matrix (run, PLT_ACTIVITY_VARIANCE)->values + column;
  const PltProjection plane = { .x = column, .y = column + 1, .is_played = is_played };
  const bool is_crowd = !is_played && shown->groups.names->len > PLT_N_SEQUENCE_COLOURS;
  const size_t first = is_played ? first_active_step (run) : 0;
  g_autofree char *x = g_strdup_printf (
      is_played ? _ ("PC 1 (%.0f %%)") : _ ("Component 1 (%.0f %%)"), 100 * shares[0]);
  g_autofree char *y = g_strdup_printf (
      is_played ? _ ("PC 2 (%.0f %%)") : _ ("Component 2 (%.0f %%)"), 100 * shares[1]);
  PltPanel *panel = plt_figure_add_panel (figure, title, &(PltAxisSpec){ .title = x },
                                          &(PltAxisSpec){ .title = y });

  for (size_t i = 0; i < shown->n_sequences; i++)
    {
      const PltShownSequence *sequence = &shown->sequences[i];
      const char *label = shown->n_sequences > 1 ? sequence->label : sequence->name;
      PltStretch path = plt_stretches_find (paths, sequence->name);
      PltLineSpec line = { .name = is_crowd || is_played ? NULL : label,
                           .subject = sequence->name,
                           .colour = is_crowd ? 0 : sequence->colour,
                           .faint = is_crowd || shown->n_sequences > MOST_SOLID_PATHS };

      /* A key, lest the legend show a task dashed because its first sequence is held out. */
      if (sequence->is_held_out && line.name != NULL)
        plt_panel_add_line (panel, &line);
      path.first = first;
      line.dashed = sequence->is_held_out;
      plt_stretch_draw (path, &plane, line, panel);
      if (!is_played)
        plt_stretch_mark_start (path, &plane, line, panel);
    }
}

PltFigure *
plt_components_figure (const PltRun *run, size_t item)
{
  g_autoptr (PltShown) shown = plt_shown_new (run, NULL, 0);

  if (shown == NULL || plt_run_matrix (run, PLT_ACTIVITY_COMPONENTS) == NULL)
    return NULL;

  const bool has_slow = count_units (run, PLT_UNITS_SLOW) > 0;
  const bool has_dashes = shown->recall.forecasts != NULL
                          && shown->groups.names->len <= PLT_N_SEQUENCE_COLOURS
                          && shown->n_sequences <= MOST_SOLID_PATHS;
  g_autofree char *note =
      g_strconcat (_ ("Markers show the first step. Percentages are of the variance."),
                   has_dashes ? _ (" Held-out sequences are dashed.") : "", NULL);
  PltFigure *figure = plt_figure_new (_ ("Context on its principal components"), has_slow ? 2 : 1);

  add_context (figure, _ ("Fast units"), run, shown, 0, false);
  if (has_slow)
    add_context (figure, _ ("Slow units"), run, shown, PLT_N_COMPONENTS, false);
  plt_figure_set_note (figure, note);
  return figure;
}

PltFigure *
plt_picked_context_figure (const PltSelection *selection)
{
  const PltRun *run = selection->run;
  g_autoptr (PltShown) shown = plt_shown_new_picked (selection);

  if (shown == NULL || plt_run_matrix (run, PLT_ACTIVITY_COMPONENTS) == NULL)
    return NULL;

  const bool has_slow = count_units (run, PLT_UNITS_SLOW) > 0;
  PltFigure *figure = plt_figure_new (has_slow ? _ ("Slow context") : _ ("Fast context"), 1);

  add_context (figure, NULL, run, shown, has_slow ? PLT_N_COMPONENTS : 0, true);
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
