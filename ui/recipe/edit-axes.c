/* Changes the titles, scales and limits of axes. An axis takes each choice from the first of these
 * that has it: its frame, under `frames`; its title, under `axes`; and the panel's `x` or `y`,
 * which are for the first such axis and all that have its title. */
#include "recipe/compose-private.h"

#include "base/format.h"
#include "io/bytes/json.h"
#include "plot/axis-range.h"
#include "plot/math-text.h"

#include <glib/gi18n.h>

#define N_SOURCES 3

static const char *const axis_keys[PLT_N_AXES] = { "x", "y" };

/* One axis of one frame. */
typedef struct
{
  const PltPanelEdit *edit;
  size_t frame;
  PltAxisId id;
  PltAxis *axis;
  char *sources[N_SOURCES]; /* Paths below the panel, or NULL. */
  size_t group;             /* Of the axes that are shared between panels, from 1; or 0. */
} Axis;

static PltAxis *
get_axis (const PltFigure *figure, size_t frame, PltAxisId id)
{
  return &plt_figure_panel (figure, frame)->axes[id];
}

static bool
is_drawn (const PltAxis *axis)
{
  return !axis->no_ticks || axis->title != NULL;
}

/* Returns: "x" or "y" if the panel's choices of that key are for this axis; else NULL. */
static const char *
find_panel_key (const PltFigure *figure, size_t frame, PltAxisId id)
{
  const PltAxis *axis = get_axis (figure, frame, id);

  for (PltAxisId key = 0; key < PLT_N_AXES; key++)
    {
      size_t first = 0;

      while (first + 1 < figure->panels->len && !is_drawn (get_axis (figure, first, key)))
        first++;

      const PltAxis *model = get_axis (figure, first, key);
      if (plt_axis_is_linked (axis, model)
          || (key == id && g_strcmp0 (axis->title, model->title) == 0
              && is_drawn (axis) == is_drawn (model)))
        return axis_keys[key];
    }
  return NULL;
}

char *
plt_axis_group_path (const PltFigure *figure, size_t frame, PltAxisId axis)
{
  const char *key = find_panel_key (figure, frame, axis);
  g_autofree char *title = plt_math_to_plain (get_axis (figure, frame, axis)->title);

  return key != NULL ? g_strdup (key) : title != NULL ? plt_path_member ("axes", title) : NULL;
}

/* Returns: (transfer full): the key under `axes` that the panel has for @title, which may also be
 * named by the id of its item; or NULL. */
static char *
find_title_key (const PltPanelEdit *edit, const char *title)
{
  g_autoptr (GPtrArray) keys = plt_json_list_names (plt_json_given (edit->json, "axes"));

  for (size_t i = 0; title != NULL && i < keys->len; i++)
    {
      g_autofree char *name =
          plt_math_to_plain (g_hash_table_lookup (edit->item_names, keys->pdata[i]));

      if (g_str_equal (keys->pdata[i], title) || g_strcmp0 (name, title) == 0)
        return g_strdup (keys->pdata[i]);
    }
  return NULL;
}

static void
clear_axis (void *data)
{
  for (size_t i = 0; i < N_SOURCES; i++)
    g_free (((Axis *) data)->sources[i]);
}

static void
list_axes (const PltPanelEdit *edit, GArray *axes)
{
  const PltFigure *figure = edit->plot->figure;
  g_autoptr (GPtrArray) used = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);

  for (size_t frame = 0; frame < figure->panels->len; frame++)
    for (PltAxisId id = 0; id < PLT_N_AXES; id++)
      {
        g_autofree char *title = plt_math_to_plain (get_axis (figure, frame, id)->title);
        char *key = find_title_key (edit, title);
        const Axis axis = { edit, frame, id, get_axis (figure, frame, id),
                            .sources = {
                                g_strdup_printf ("frames[\"%zu\"].%s", frame + 1, axis_keys[id]),
                                key != NULL ? plt_path_member ("axes", key) : NULL,
                                g_strdup (find_panel_key (figure, frame, id)) } };

        g_array_append_val (axes, axis);
        if (key != NULL)
          g_ptr_array_add (used, key);
        if (title != NULL && !g_ptr_array_find_with_equal_func (titles, title, g_str_equal, NULL))
          g_ptr_array_add (titles, g_steal_pointer (&title));
      }
  plt_panel_edit_note_unknown (edit, "axes", used, titles);
}

/* Returns: the path of the first source that gives @key, or any key if that is NULL; or NULL. */
static const char *
find_source (const Axis *axis, const char *key)
{
  for (size_t i = 0; i < N_SOURCES; i++)
    {
      JsonNode *choices =
          axis->sources[i] != NULL ? plt_path_get (axis->edit->json, axis->sources[i]) : NULL;

      if (choices != NULL && (key == NULL || plt_json_given (choices, key) != NULL))
        return axis->sources[i];
    }
  return NULL;
}

/* Returns: the object that gives @key, or NULL. */
static JsonNode *
find_choices (const Axis *axis, const char *key)
{
  const char *source = find_source (axis, key);

  return source != NULL ? plt_path_get (axis->edit->json, source) : NULL;
}

static void
refuse (const Axis *axis, const char *key, const char *fault)
{
  g_autofree char *path = g_strjoin (".", axis->edit->path, find_source (axis, key), key, NULL);

  plt_refuse_path (&axis->edit->composition->mistake, path, "%s", fault);
}

static Axis *
nth (const GArray *axes, size_t index)
{
  return &g_array_index (axes, Axis, index);
}

static const PltPanel *
frame_of (const Axis *axis)
{
  return plt_figure_panel (axis->edit->plot->figure, axis->frame);
}

/* Whether all the plot's frames have one such axis, whose range is free to follow another's. */
static bool
can_share (const Axis *axis)
{
  const PltFigure *figure = axis->edit->plot->figure;
  bool is_one = axis->edit->shares[axis->id];

  for (size_t frame = 0; is_one && frame < figure->panels->len; frame++)
    is_one = !plt_figure_panel (figure, frame)->keep_aspect
             && !get_axis (figure, frame, axis->id)->no_ticks
             && g_strcmp0 (find_panel_key (figure, frame, axis->id), axis_keys[axis->id]) == 0;
  return is_one;
}

static bool
have_same_names (const GPtrArray *a, const GPtrArray *b)
{
  bool are_same = a == NULL || b == NULL ? a == b : a->len == b->len;

  for (size_t i = 0; are_same && a != NULL && i < a->len; i++)
    are_same = g_str_equal (a->pdata[i], b->pdata[i]);
  return are_same;
}

/* An x axis is shared down a column, and a y axis along a row. */
static bool
are_in_line (const Axis *a, const Axis *b)
{
  const PltMontagePlot *one = a->edit->plot, *other = b->edit->plot;

  return a->id == b->id && one->first[a->id] == other->first[a->id]
         && one->n_cells[a->id] == other->n_cells[a->id] && a->axis->downwards == b->axis->downwards
         && have_same_names (a->axis->labels, b->axis->labels);
}

static void
group_shared (const GArray *axes)
{
  for (size_t i = 0; i < axes->len; i++)
    {
      Axis *axis = nth (axes, i);

      if (!can_share (axis))
        continue;
      axis->group = i + 1;
      axis->edit->composition->montage->shares_x |= axis->id == PLT_AXIS_X;
      for (size_t k = 0; k < i; k++)
        if (nth (axes, k)->group != 0 && are_in_line (axis, nth (axes, k)))
          axis->group = nth (axes, k)->group;
    }
}

static bool
are_tied (const Axis *a, const Axis *b)
{
  return a == b || (a->group != 0 && a->group == b->group)
         || (a->edit == b->edit && plt_axis_is_linked (a->axis, b->axis));
}

/* Returns: @axis if it is given @key, or else the first that is tied to it and is; or NULL. */
static const Axis *
find_giver (const GArray *axes, const Axis *axis, const char *key)
{
  const bool is_tied = axis->group != 0 || axis->axis->shared;

  if (axis->group == 0 && find_source (axis, key) != NULL)
    return axis;
  for (size_t i = 0; is_tied && i < axes->len; i++)
    if (are_tied (axis, nth (axes, i)) && find_source (nth (axes, i), key) != NULL)
      return nth (axes, i);
  return NULL;
}

static bool
can_be_logarithmic (const GArray *axes, const Axis *axis)
{
  for (size_t i = 0; i < axes->len; i++)
    if (are_tied (axis, nth (axes, i))
        && !plt_panel_can_be_logarithmic (frame_of (nth (axes, i)), nth (axes, i)->id))
      return false;
  return true;
}

static void
set_scale (const GArray *axes, const Axis *axis)
{
  const Axis *giver = find_giver (axes, axis, "log");

  /* Left to itself, a shared axis is logarithmic only if that hides no panel's values. */
  for (size_t i = 0; axis->group != 0 && i < axes->len; i++)
    if (nth (axes, i)->group == axis->group)
      {
        axis->axis->logarithmic &= nth (axes, i)->axis->logarithmic;
        axis->axis->whole_numbers &= nth (axes, i)->axis->whole_numbers;
      }
  if (giver == NULL)
    return;

  const bool logarithmic =
      json_node_get_boolean (plt_json_given (find_choices (giver, "log"), "log"));
  if (logarithmic && !can_be_logarithmic (axes, axis))
    refuse (giver, "log",
            _ ("An axis of names, or of a map, a path or regions, cannot be logarithmic."));
  else
    axis->axis->logarithmic = logarithmic;
}

static PltScale
scale_of (const Axis *axis)
{
  return plt_axis_scale (axis->edit->plot->figure, axis->edit->plot->state, axis->frame, axis->id);
}

static void
set_limits (const GArray *axes, const Axis *axis)
{
  const Axis *low = find_giver (axes, axis, "min"), *high = find_giver (axes, axis, "max");

  if (low == NULL && high == NULL && axis->group == 0)
    return;

  PltRange range = scale_of (axis).range;
  for (size_t i = 0; axis->group != 0 && i < axes->len; i++)
    if (nth (axes, i)->group == axis->group)
      range = plt_range_join (range, scale_of (nth (axes, i)).range);
  if (low != NULL)
    range.low = plt_read_limits (find_choices (low, "min"), range).low;
  if (high != NULL)
    range.high = plt_read_limits (find_choices (high, "max"), range).high;

  if (axis->axis->logarithmic && low != NULL && range.low <= 0)
    refuse (low, "min", _ ("A logarithmic axis needs a limit above 0."));
  else if (range.low >= range.high && (low != NULL || high != NULL))
    {
      g_autofree char *fault = g_strdup_printf (
          _ ("This lies beyond the other end of the axis, at %s. Give both min and max."),
          plt_format_rounded (low != NULL ? range.high : range.low, 3).text);

      refuse (low ?: high, low != NULL ? "min" : "max", fault);
    }
  else
    plt_view_state_set_zoom (axis->edit->plot->state, axis->edit->plot->figure, axis->frame,
                             axis->id, range);
}

/* The plot below shows the labels of a shared x axis, and the one to the left those of a y axis. */
static void
leave_text_to_neighbour (const GArray *axes, const Axis *axis)
{
  const PltMontagePlot *plot = axis->edit->plot;

  for (size_t i = 0; axis->group != 0 && i < axes->len; i++)
    {
      const Axis *other = nth (axes, i);
      const PltMontagePlot *neighbour = other->edit->plot;
      const bool is_next =
          axis->id == PLT_AXIS_X
              ? neighbour->first[PLT_AXIS_Y] == plt_montage_plot_last (plot, PLT_AXIS_Y) + 1
              : plot->first[PLT_AXIS_X] == plt_montage_plot_last (neighbour, PLT_AXIS_X) + 1;

      /* Frames that lie side by side along the axis each have a scale of their own length. */
      const bool is_single = axis->id == PLT_AXIS_X
                                 ? plot->figure->n_columns * neighbour->figure->n_columns == 1
                                 : plot->figure->n_cells * neighbour->figure->n_cells == 1;

      if (other->group != axis->group || !is_next || !is_single)
        continue;
      axis->axis->hides_labels = true;
      axis->axis->hides_title =
          g_strcmp0 (plt_axis_shown_title (axis->axis), plt_axis_shown_title (other->axis)) == 0;
    }
}

static void
note_axis (const GArray *axes, const Axis *axis)
{
  const PltPanelEdit *edit = axis->edit;
  g_autofree char *usual = plt_axis_group_path (edit->plot->figure, axis->frame, axis->id);
  g_autofree char *path = g_strjoin (".", edit->path, find_source (axis, NULL) ?: usual ?: axis->sources[0], NULL);
  const PltScale scale = scale_of (axis);

  plt_panel_edit_add_part (edit, (PltPart){ PLT_PART_AXIS, .path = path, .name = axis->axis->title,
                                            .frame = (ptrdiff_t) axis->frame, .axis = axis->id });
  plt_composition_set_text (edit->composition, path, "label", plt_axis_shown_title (axis->axis));
  plt_composition_set_effect (edit->composition, path, "min",
                              plt_json_new_number (scale.range.low));
  plt_composition_set_effect (edit->composition, path, "max",
                              plt_json_new_number (scale.range.high));
  if (can_be_logarithmic (axes, axis))
    plt_composition_set_effect (edit->composition, path, "log",
                                plt_json_new_switch (scale.logarithmic));
}

void
plt_edit_axes (const PltPanelEdit *edits, size_t n_edits)
{
  g_autoptr (GArray) axes = g_array_new (false, false, sizeof (Axis));

  g_array_set_clear_func (axes, clear_axis);
  for (size_t i = 0; i < n_edits; i++)
    if (edits[i].item_names != NULL)
      list_axes (&edits[i], axes);
  group_shared (axes);
  for (size_t i = 0; i < axes->len; i++)
    {
      plt_read_typed (find_choices (nth (axes, i), "label"), "label", &nth (axes, i)->axis->label);
      set_scale (axes, nth (axes, i));
    }

  /* The range of y follows what is in view along x. */
  for (PltAxisId id = 0; id < PLT_N_AXES; id++)
    for (size_t i = 0; i < axes->len; i++)
      if (nth (axes, i)->id == id)
        set_limits (axes, nth (axes, i));
  for (size_t i = 0; i < axes->len; i++)
    {
      leave_text_to_neighbour (axes, nth (axes, i));
      if (is_drawn (nth (axes, i)->axis) || nth (axes, i)->axis->label != NULL)
        note_axis (axes, nth (axes, i));
    }
}
