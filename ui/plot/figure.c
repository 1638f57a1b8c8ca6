#include "plot/figure-private.h"

/* Labels come from users' files, and Pango takes nothing but UTF-8. */
static char *
copy_text (const char *text)
{
  return text != NULL && *text != '\0' ? g_utf8_make_valid (text, -1) : NULL;
}

void
plt_figure_replace_text (char **place, const char *text)
{
  g_autofree char *old = *place;

  *place = copy_text (text);
}

static void
init_axis (PltAxis *axis, const PltAxisSpec *spec)
{
  *axis = (PltAxis){ .no_ticks = true, .must_show = PLT_EMPTY_RANGE };
  if (spec == NULL)
    return;

  axis->title = copy_text (spec->title);
  axis->logarithmic = spec->logarithmic;
  axis->whole_numbers = spec->whole_numbers;
  axis->no_ticks = spec->no_ticks;
  if (spec->must_show[0] != 0 || spec->must_show[1] != 0)
    for (size_t i = 0; i < G_N_ELEMENTS (spec->must_show); i++)
      if (plt_axis_can_show (axis, spec->must_show[i]))
        plt_range_include (&axis->must_show, spec->must_show[i]);

  if (spec->labels == NULL)
    return;
  axis->labels = g_ptr_array_new_with_free_func (g_free);
  for (const char *const *label = spec->labels; *label != NULL; label++)
    g_ptr_array_add (axis->labels, g_utf8_make_valid (*label, -1));
}

const char *
plt_axis_label (const PltAxis *axis, double position)
{
  const bool is_named = axis->labels != NULL && position >= 0 && position < axis->labels->len
                        && position == floor (position);

  return is_named ? g_ptr_array_index (axis->labels, (size_t) position) : NULL;
}

static void
free_line (void *data)
{
  PltLine *line = data;

  g_free (line->name);
  g_free (line->values[PLT_AXIS_X]);
  g_free (line->values[PLT_AXIS_Y]);
  g_free (line);
}

static void
free_mark (void *data)
{
  PltMark *mark = data;

  g_free (mark->name);
  g_free (mark);
}

static void
free_panel (void *data)
{
  PltPanel *panel = data;

  for (size_t i = 0; i < PLT_N_AXES; i++)
    {
      g_free (panel->axes[i].title);
      g_clear_pointer (&panel->axes[i].labels, g_ptr_array_unref);
    }
  g_free (panel->title);
  g_ptr_array_unref (panel->lines);
  g_ptr_array_unref (panel->rules);
  g_ptr_array_unref (panel->spans);
  g_free (panel->map.name);
  g_free (panel->map.values);
  g_free (panel);
}

PltFigure *
plt_figure_new (const char *title, size_t n_columns)
{
  PltFigure *figure = g_new0 (PltFigure, 1);

  figure->title = copy_text (title);
  figure->n_columns = MAX (n_columns, 1);
  figure->panels = g_ptr_array_new_with_free_func (free_panel);
  return figure;
}

void
plt_figure_free (PltFigure *figure)
{
  if (figure == NULL)
    return;
  g_free (figure->title);
  g_free (figure->note);
  g_ptr_array_unref (figure->panels);
  g_free (figure);
}

void
plt_figure_set_note (PltFigure *figure, const char *note)
{
  plt_figure_replace_text (&figure->note, note);
}

PltPanel *
plt_figure_add_panel (PltFigure *figure, const char *title, const PltAxisSpec *x,
                      const PltAxisSpec *y)
{
  PltPanel *panel = g_new0 (PltPanel, 1);

  panel->title = copy_text (title);
  init_axis (&panel->axes[PLT_AXIS_X], x);
  init_axis (&panel->axes[PLT_AXIS_Y], y);
  panel->lines = g_ptr_array_new_with_free_func (free_line);
  panel->rules = g_ptr_array_new_with_free_func (free_mark);
  panel->spans = g_ptr_array_new_with_free_func (free_mark);
  g_ptr_array_add (figure->panels, panel);
  return panel;
}

void
plt_panel_keep_aspect (PltPanel *panel)
{
  panel->keep_aspect = true;
}

/* Returns: NULL, having noted it in @panel, if memory is short. */
static double *
copy_samples (PltPanel *panel, const PltSamples *samples, size_t n)
{
  double *copy = g_try_new (double, MAX (n, 1));
  const size_t stride = MAX (samples->stride, 1);

  panel->lacks_memory |= copy == NULL;
  for (size_t i = 0; copy != NULL && i < n; i++)
    copy[i] = samples->values != NULL ? samples->values[i * stride]
                                      : samples->first + (double) i * samples->step;
  return copy;
}

/* Finds once what every layout would otherwise look for again. */
static void
survey_line (const PltPanel *panel, PltLine *line)
{
  const double *x = line->values[PLT_AXIS_X], *y = line->values[PLT_AXIS_Y];

  line->extent[PLT_AXIS_X] = line->extent[PLT_AXIS_Y] = PLT_EMPTY_RANGE;
  line->is_ordered = true;
  for (size_t i = 0; i < line->n_points; i++)
    if (plt_panel_can_show (panel, line, i))
      {
        line->is_ordered &= x[i] >= line->extent[PLT_AXIS_X].high;
        plt_range_include (&line->extent[PLT_AXIS_X], x[i]);
        plt_range_include (&line->extent[PLT_AXIS_Y], y[i]);
      }
    else if (isfinite (x[i]) && isfinite (y[i]))
      line->n_not_positive++;
}

void
plt_panel_add_line (PltPanel *panel, const PltLineSpec *spec)
{
  PltLine *line = g_new0 (PltLine, 1);

  line->name = copy_text (spec->name);
  line->colour = spec->colour;
  line->dashed = spec->dashed;
  line->values[PLT_AXIS_X] = copy_samples (panel, &spec->x, spec->n_points);
  line->values[PLT_AXIS_Y] = copy_samples (panel, &spec->y, spec->n_points);
  if (line->values[PLT_AXIS_X] != NULL && line->values[PLT_AXIS_Y] != NULL)
    line->n_points = spec->n_points;
  survey_line (panel, line);
  g_ptr_array_add (panel->lines, line);
}

static void
add_mark (GPtrArray *marks, PltAxisId axis, PltRange range, const char *name)
{
  const PltMark mark = { copy_text (name), axis, range };

  g_ptr_array_add (marks, g_memdup2 (&mark, sizeof mark));
}

void
plt_panel_add_rule (PltPanel *panel, PltAxisId axis, double value)
{
  if (plt_axis_can_show (&panel->axes[axis], value))
    add_mark (panel->rules, axis, (PltRange){ value, value }, NULL);
}

void
plt_panel_add_span (PltPanel *panel, PltAxisId axis, double low, double high, const char *name)
{
  if (low < high)
    add_mark (panel->spans, axis, (PltRange){ low, high }, name);
}

void
plt_panel_add_heat_map (PltPanel *panel, const PltHeatMapSpec *spec)
{
  const size_t n_values = spec->n_rows * spec->n_columns;
  PltHeatMap *map = &panel->map;

  g_return_if_fail (map->values == NULL);
  if (n_values == 0)
    return;
  map->values = copy_samples (panel, &(PltSamples){ .values = spec->values }, n_values);
  if (map->values == NULL)
    return;

  map->name = copy_text (spec->name);
  map->n_rows = spec->n_rows;
  map->n_columns = spec->n_columns;
  map->extent = PLT_EMPTY_RANGE;
  for (size_t i = 0; i < n_values; i++)
    if (isfinite (map->values[i]))
      plt_range_include (&map->extent, map->values[i]);
}
