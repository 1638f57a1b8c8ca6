#include "plot/figure-private.h"
#include "plot/text.h"

static void
init_axis (PltAxis *axis, const PltAxisSpec *spec)
{
  *axis = (PltAxis){ .no_ticks = true, .must_show = PLT_EMPTY_RANGE };
  if (spec == NULL)
    return;

  axis->title = plt_copy_text (spec->title);
  axis->logarithmic = spec->logarithmic;
  axis->whole_numbers = spec->whole_numbers;
  axis->no_ticks = spec->no_ticks;
  axis->shared = spec->shared;
  axis->downwards = spec->downwards;
  axis->limits = plt_range_between (spec->limits[0], spec->limits[1]);
  if (spec->must_show[0] != 0 || spec->must_show[1] != 0)
    for (size_t i = 0; i < G_N_ELEMENTS (spec->must_show); i++)
      if (plt_can_show (spec->must_show[i], axis->logarithmic))
        plt_range_include (&axis->must_show, spec->must_show[i]);

  if (spec->labels == NULL)
    return;
  axis->labels = g_ptr_array_new_with_free_func (g_free);
  for (const char *const *label = spec->labels; *label != NULL; label++)
    g_ptr_array_add (axis->labels, g_utf8_make_valid (*label, -1));
}

bool
plt_axis_is_linked (const PltAxis *axis, const PltAxis *other)
{
  return axis == other
         || (axis->shared && other->shared && g_strcmp0 (axis->title, other->title) == 0);
}

const char *
plt_axis_label (const PltAxis *axis, double position)
{
  const bool is_named = axis->labels != NULL && position >= 0 && position < axis->labels->len
                        && position == floor (position);

  return is_named ? g_ptr_array_index (axis->labels, (size_t) position) : NULL;
}

static void
free_regions (void *data)
{
  PltRegions *regions = data;

  for (size_t i = 0; i < regions->n_levels; i++)
    g_free (regions->names[i]);
  g_free (regions->names);
  g_free (regions->levels);
  g_free (regions->grid.values);
  g_free (regions);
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
      g_free (panel->axes[i].label);
      g_clear_pointer (&panel->axes[i].labels, g_ptr_array_unref);
    }
  for (size_t i = 0; panel->borrows_grids && i < panel->regions->len; i++)
    plt_panel_regions (panel, i)->grid.values = NULL;
  if (!panel->borrows_grids)
    g_free (panel->map.grid.values);
  g_free (panel->title);
  g_ptr_array_unref (panel->series);
  g_ptr_array_unref (panel->marks);
  g_ptr_array_unref (panel->regions);
  g_free (panel->map.name);
  g_free (panel);
}

PltFigure *
plt_figure_new (const char *title, size_t n_columns)
{
  PltFigure *figure = g_atomic_rc_box_new0 (PltFigure);

  figure->title = plt_copy_text (title);
  figure->n_columns = MAX (n_columns, 1);
  figure->panels = g_ptr_array_new_with_free_func (free_panel);
  return figure;
}

PltFigure *
plt_figure_ref (PltFigure *figure)
{
  return g_atomic_rc_box_acquire (figure);
}

static void
clear_figure (void *data)
{
  PltFigure *figure = data;

  g_free (figure->title);
  g_free (figure->note);
  g_free (figure->hint);
  g_ptr_array_unref (figure->panels);
  plt_figure_free (figure->original);
}

void
plt_figure_free (PltFigure *figure)
{
  if (figure != NULL)
    g_atomic_rc_box_release_full (figure, clear_figure);
}

void
plt_figure_set_note (PltFigure *figure, const char *note)
{
  g_free (figure->note);
  figure->note = plt_copy_text (note);
}

void
plt_figure_set_hint (PltFigure *figure, const char *hint)
{
  g_free (figure->hint);
  figure->hint = plt_copy_text (hint);
}

PltPanel *
plt_figure_add_panel (PltFigure *figure, const char *title, const PltAxisSpec *x,
                      const PltAxisSpec *y)
{
  PltPanel *panel = g_new0 (PltPanel, 1);

  panel->title = plt_copy_text (title);
  panel->cell = figure->n_cells++;
  init_axis (&panel->axes[PLT_AXIS_X], x);
  init_axis (&panel->axes[PLT_AXIS_Y], y);
  panel->series = g_ptr_array_new_with_free_func (plt_series_unref);
  panel->marks = g_ptr_array_new_with_free_func (free_mark);
  panel->regions = g_ptr_array_new_with_free_func (free_regions);
  g_ptr_array_add (figure->panels, panel);
  return panel;
}

PltPanel *
plt_figure_add_panel_like (PltFigure *figure, const PltPanel *model)
{
  PltPanel *panel = plt_figure_add_panel (figure, model->title, NULL, NULL);

  panel->keep_aspect = model->keep_aspect;
  for (size_t i = 0; i < PLT_N_AXES; i++)
    {
      const PltAxis *axis = &model->axes[i];

      panel->axes[i] = *axis;
      panel->axes[i].title = g_strdup (axis->title);
      panel->axes[i].label = g_strdup (axis->label);
      panel->axes[i].labels = axis->labels != NULL ? g_ptr_array_ref (axis->labels) : NULL;
    }
  return panel;
}

static void
borrow_layers (PltPanel *panel, const PltPanel *model)
{
  panel->borrows_grids = true;
  panel->lacks_memory = model->lacks_memory;
  panel->map = model->map;
  panel->map.name = g_strdup (model->map.name);
  for (size_t i = 0; i < model->series->len; i++)
    g_ptr_array_add (panel->series, plt_series_borrow (plt_panel_series (model, i)));
  for (size_t i = 0; i < model->marks->len; i++)
    {
      PltMark *mark = g_memdup2 (plt_panel_mark (model, i), sizeof *mark);

      mark->name = g_strdup (mark->name);
      g_ptr_array_add (panel->marks, mark);
    }
  for (size_t i = 0; i < model->regions->len; i++)
    {
      PltRegions *regions = g_memdup2 (plt_panel_regions (model, i), sizeof *regions);

      regions->levels = g_memdup2 (regions->levels, regions->n_levels * sizeof (double));
      regions->names = g_memdup2 (regions->names, regions->n_levels * sizeof (char *));
      for (size_t level = 0; level < regions->n_levels; level++)
        regions->names[level] = g_strdup (regions->names[level]);
      g_ptr_array_add (panel->regions, regions);
    }
}

PltFigure *
plt_figure_copy (const PltFigure *figure)
{
  PltFigure *copy = plt_figure_new (figure->title, figure->n_columns);

  copy->original = plt_figure_ref ((PltFigure *) figure);
  copy->note = g_strdup (figure->note);
  copy->hint = g_strdup (figure->hint);
  for (size_t i = 0; i < figure->panels->len; i++)
    {
      const PltPanel *model = plt_figure_panel (figure, i);

      copy->n_cells = model->cell;
      borrow_layers (plt_figure_add_panel_like (copy, model), model);
    }
  copy->n_cells = figure->n_cells;
  return copy;
}

void
plt_figure_skip_cell (PltFigure *figure)
{
  figure->n_cells++;
}

void
plt_panel_keep_aspect (PltPanel *panel)
{
  panel->keep_aspect = true;
}

void
plt_panel_show_playhead (PltPanel *panel, double first, double spacing)
{
  panel->playhead_first = first;
  panel->playhead_spacing = spacing;
}
