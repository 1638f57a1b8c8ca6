#include "plot/view-state.h"

#define FEWEST_TO_SMOOTH 20

PltViewState *
plt_view_state_new (void)
{
  PltViewState *state = g_new0 (PltViewState, 1);

  state->zooms = g_array_new (false, false, sizeof (PltRange));
  state->hidden = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  state->smoothed = g_hash_table_new_full (NULL, NULL, plt_series_unref, plt_series_unref);
  return state;
}

static void
hide_too (void *name, void *unused, void *state)
{
  plt_view_state_toggle (state, name);
}

PltViewState *
plt_view_state_copy_for_paper (const PltViewState *state)
{
  PltViewState *copy = plt_view_state_new ();

  copy->smoothing = state->smoothing;
  copy->title = g_strdup (state->title);
  for (size_t i = 0; i < PLT_N_AXES; i++)
    copy->swaps_logarithmic[i] = state->swaps_logarithmic[i];
  g_array_append_vals (copy->zooms, state->zooms->data, state->zooms->len);
  g_hash_table_foreach (state->hidden, hide_too, copy);
  return copy;
}

void
plt_view_state_free (PltViewState *state)
{
  g_free (state->title);
  g_free (state->letter);
  g_array_unref (state->zooms);
  g_hash_table_unref (state->hidden);
  g_hash_table_unref (state->smoothed);
  g_free (state);
}

/* Whether the two show the same thing, though perhaps more of it. */
static bool
have_one_subject (const PltFigure *a, const PltFigure *b)
{
  if (a == NULL || b == NULL || g_strcmp0 (a->title, b->title) != 0)
    return false;
  for (size_t i = 0; i < MIN (a->panels->len, b->panels->len); i++)
    for (size_t axis = 0; axis < PLT_N_AXES; axis++)
      if (g_strcmp0 (plt_figure_panel (a, i)->axes[axis].title,
                     plt_figure_panel (b, i)->axes[axis].title)
          != 0)
        return false;
  return true;
}

void
plt_view_state_carry_over (PltViewState *state, const PltFigure *previous, const PltFigure *figure)
{
  g_hash_table_remove_all (state->smoothed);
  if (!have_one_subject (previous, figure))
    plt_view_state_reset_zoom (state);
}

PltRange
plt_view_state_get_zoom (const PltViewState *state, size_t panel, PltAxisId axis)
{
  const size_t index = panel * PLT_N_AXES + axis;

  return index < state->zooms->len ? g_array_index (state->zooms, PltRange, index)
                                   : PLT_EMPTY_RANGE;
}

void
plt_view_state_set_zoom (PltViewState *state, const PltFigure *figure, size_t panel, PltAxisId axis,
                         PltRange range)
{
  const PltAxis *zoomed = &plt_figure_panel (figure, panel)->axes[axis];
  const size_t n_axes = (size_t) figure->panels->len * PLT_N_AXES;

  while (state->zooms->len < n_axes)
    g_array_append_vals (state->zooms, &PLT_EMPTY_RANGE, 1);
  for (size_t i = 0; i < n_axes; i++)
    if (plt_axis_is_linked (zoomed,
                            &plt_figure_panel (figure, i / PLT_N_AXES)->axes[i % PLT_N_AXES]))
      g_array_index (state->zooms, PltRange, i) = range;
}

bool
plt_view_state_is_zoomed (const PltViewState *state)
{
  for (size_t i = 0; i < state->zooms->len; i++)
    if (!plt_range_is_empty (g_array_index (state->zooms, PltRange, i)))
      return true;
  return false;
}

void
plt_view_state_reset_zoom (PltViewState *state)
{
  g_array_set_size (state->zooms, 0);
}

bool
plt_panel_can_be_logarithmic (const PltPanel *panel, PltAxisId axis)
{
  return panel->axes[axis].labels == NULL && !panel->axes[axis].no_ticks && !panel->keep_aspect
         && !plt_panel_has_map (panel) && panel->regions->len == 0;
}

bool
plt_view_state_is_logarithmic (const PltViewState *state, const PltPanel *panel, PltAxisId axis)
{
  return panel->axes[axis].logarithmic
         != (state->swaps_logarithmic[axis] && plt_panel_can_be_logarithmic (panel, axis));
}

bool
plt_view_state_is_hidden (const PltViewState *state, const char *name)
{
  return name != NULL && g_hash_table_contains (state->hidden, name);
}

void
plt_view_state_toggle (PltViewState *state, const char *name)
{
  if (!g_hash_table_remove (state->hidden, name))
    g_hash_table_add (state->hidden, g_strdup (name));
}

static bool
can_be_smoothed (const PltSeries *series)
{
  return series->look.shape == PLT_SHAPE_LINE && series->is_ordered && !series->look.faint
         && series->n_points >= FEWEST_TO_SMOOTH;
}

bool
plt_figure_can_be_smoothed (const PltFigure *figure)
{
  for (size_t p = 0; p < figure->panels->len; p++)
    for (size_t i = 0; i < plt_figure_panel (figure, p)->series->len; i++)
      if (can_be_smoothed (plt_panel_series (plt_figure_panel (figure, p), i)))
        return true;
  return false;
}

void
plt_view_state_set_smoothing (PltViewState *state, size_t window)
{
  state->smoothing = window;
  g_hash_table_remove_all (state->smoothed);
}

const PltSeries *
plt_view_state_smooth (PltViewState *state, PltSeries *series)
{
  if (state->smoothing == 0 || !can_be_smoothed (series))
    return NULL;

  PltSeries *smoothed = g_hash_table_lookup (state->smoothed, series);
  if (smoothed == NULL && (smoothed = plt_series_smooth (series, state->smoothing)) != NULL)
    g_hash_table_insert (state->smoothed, plt_series_ref (series), smoothed);
  return smoothed;
}

const char *
plt_figure_axis_title (const PltFigure *figure, PltAxisId axis)
{
  for (size_t i = 0; i < figure->panels->len; i++)
    if (plt_figure_panel (figure, i)->axes[axis].title != NULL)
      return plt_figure_panel (figure, i)->axes[axis].title;
  return NULL;
}
