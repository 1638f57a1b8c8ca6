#include "recipe/capture.h"

#include "plot/draw-looks.h"
#include "plot/legend.h"
#include "recipe/compose-private.h"
#include "recipe/keys.h"

JsonNode *
plt_capture_panel (const char *const *uuids, const char *key)
{
  JsonNode *panel = plt_json_new_object ();
  g_autoptr (JsonArray) runs = json_array_new ();

  for (const char *const *uuid = uuids; *uuid != NULL; uuid++)
    json_array_add_string_element (runs, *uuid);
  plt_path_set (panel, "run",
                json_array_get_length (runs) == 1
                    ? plt_json_new_text (uuids[0])
                    : json_node_init_array (json_node_alloc (), runs));
  plt_path_set (panel, "figure", plt_json_new_text (key));
  return panel;
}

static void
set_items (JsonNode *panel, const char *path, const PltList *list, const PltSelection *selection,
           const PltPicks *picks)
{
  g_autoptr (JsonArray) ids = json_array_new ();

  for (size_t i = 0; i < picks->n_items; i++)
    json_array_add_string_element (ids, plt_list_id (list, selection, picks->items[i]));
  if (picks->n_items > 0)
    plt_path_set (panel, path, json_node_init_array (json_node_alloc (), ids));
}

void
plt_capture_item (JsonNode *panel, const PltFigureSpec *spec, const PltRun *run, size_t item,
                  ptrdiff_t step)
{
  if (spec->per_item)
    set_items (panel, "items", plt_presenter_for (run->record->kind)->lists[0], PLT_NO_PICKS (run),
               &(PltPicks){ 1, { item } });
  if (step >= 0 && spec->build_step != NULL)
    plt_path_set (panel, "step", plt_json_new_number ((double) step));
}

static bool
is_usual (const PltList *list, const PltSelection *selection, const PltPicks *picks)
{
  const PltPicks usual = plt_list_pick_at_first (list, selection);

  return usual.n_items == picks->n_items
         && memcmp (usual.items, picks->items, picks->n_items * sizeof *picks->items) == 0;
}

void
plt_capture_picks (JsonNode *panel, const PltFigureSpec *spec, const PltSelection *selection)
{
  const PltList *const *lists = plt_presenter_for (selection->run->record->kind)->lists;

  if (spec->build_picked == NULL)
    {
      if (selection->picks[0].n_items > 0)
        plt_capture_item (panel, spec, selection->run, plt_selection_first (selection, 0), -1);
      return;
    }
  for (size_t i = 0; i < PLT_MAX_LISTS && lists[i] != NULL; i++)
    {
      g_autofree char *path =
          i == spec->list ? g_strdup ("items") : plt_path_member ("picks", lists[i]->key);

      if (i == spec->list || !is_usual (lists[i], selection, &selection->picks[i]))
        set_items (panel, path, lists[i], selection, &selection->picks[i]);
    }
  if (spec->follows_playhead)
    plt_path_set (panel, "step", plt_json_new_number ((double) selection->step));
}

static bool
look_alike (const PltFigure *figure, const PltViewState *state, const size_t frames[2],
            const PltAxisId axes[2])
{
  const PltRange a = plt_view_state_get_zoom (state, frames[0], axes[0]);
  const PltRange b = plt_view_state_get_zoom (state, frames[1], axes[1]);

  return a.low == b.low && a.high == b.high
         && plt_view_state_is_logarithmic (state, plt_figure_panel (figure, frames[0]), axes[0])
                == plt_view_state_is_logarithmic (state, plt_figure_panel (figure, frames[1]),
                                                  axes[1]);
}

/* Returns: (transfer full): the shortest path that reaches this axis and no other that differs. */
static char *
find_axis_path (const PltFigure *figure, const PltViewState *state, size_t frame, PltAxisId axis)
{
  const char *title = plt_figure_panel (figure, frame)->axes[axis].title;
  g_autofree char *path = plt_axis_group_path (figure, frame, axis);

  for (size_t i = 0; path != NULL && i < figure->panels->len; i++)
    for (PltAxisId other = 0; path != NULL && other < PLT_N_AXES; other++)
      if (g_strcmp0 (plt_figure_panel (figure, i)->axes[other].title, title) == 0
          && (title != NULL || other == axis)
          && !look_alike (figure, state, (size_t[]){ frame, i }, (PltAxisId[]){ axis, other }))
        g_clear_pointer (&path, g_free);
  return g_steal_pointer (&path)
             ?: g_strdup_printf ("frames[\"%zu\"].%s", frame + 1, axis == PLT_AXIS_X ? "x" : "y");
}

static void
set_below (JsonNode *panel, const char *path, const char *key, JsonNode *value)
{
  g_autofree char *place = plt_path_member (path, key);

  plt_path_set (panel, place, value);
}

static void
capture_axis (JsonNode *panel, const PltFigure *figure, const PltViewState *state, size_t frame,
              PltAxisId axis)
{
  const PltPanel *model = plt_figure_panel (figure, frame);
  const PltRange zoom = plt_view_state_get_zoom (state, frame, axis);
  const bool logarithmic = plt_view_state_is_logarithmic (state, model, axis);
  g_autofree char *path = find_axis_path (figure, state, frame, axis);

  /* An axis that is linked with one of regions cannot be logarithmic in a recipe. */
  if (logarithmic != model->axes[axis].logarithmic
      && !(model->axes[axis].shared && figure->n_cells > figure->panels->len))
    set_below (panel, path, "log", plt_json_new_switch (logarithmic));
  if (zoom.low < zoom.high && plt_can_show (zoom.low, logarithmic))
    {
      set_below (panel, path, "min", plt_json_new_number (zoom.low));
      set_below (panel, path, "max", plt_json_new_number (zoom.high));
    }
}

/* A recipe colours its runs in turn, but a comparison skips the colours of those left out. */
static void
capture_run_look (JsonNode *panel, const char *path, PltLook look, int32_t place)
{
  if (look.shape != PLT_SHAPE_LINE || look.colour == place || look.colour < 0
      || look.colour >= PLT_COLOUR_RGB (0))
    return;

  const PltChoice *dashes = plt_keys_find (plt_series_keys, "dash")->choices;
  g_autofree char *colour =
      g_strdup_printf ("#%06x", plt_theme_colour (plt_theme_get (false, false), look.colour));

  set_below (panel, path, "colour", plt_json_new_text (colour));
  if (plt_palette_round (look.colour) != plt_palette_round (place))
    set_below (panel, path, "dash",
               plt_json_new_text (dashes[plt_look_dash (look) - PLT_DASH_SOLID].key));
}

void
plt_capture_view (JsonNode *panel, const PltFigure *figure, const PltViewState *state)
{
  g_autoptr (GArray) entries = plt_legend_collect (figure);
  const bool is_of_runs = JSON_NODE_HOLDS_ARRAY (plt_json_given (panel, "run"));

  for (size_t frame = 0; frame < figure->panels->len; frame++)
    for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
      capture_axis (panel, figure, state, frame, axis);
  for (size_t i = 0; i < entries->len; i++)
    {
      const PltLegendEntry *entry = &g_array_index (entries, PltLegendEntry, i);
      g_autofree char *key = plt_series_key (entries, i, is_of_runs);
      g_autofree char *path = plt_path_member ("series", key);

      if (plt_view_state_is_hidden (state, entry->name))
        set_below (panel, path, "shown", plt_json_new_switch (false));
      if (is_of_runs)
        capture_run_look (panel, path, entry->look, (int32_t) i);
    }
  if (state->smoothing > 0 && plt_figure_can_be_smoothed (figure))
    plt_path_set (panel, "smoothing", plt_json_new_number ((double) state->smoothing));
}

PltRecipe *
plt_recipe_new_of_panel (JsonNode *panel, GError **error)
{
  g_autoptr (JsonNode) root = plt_json_new_object ();
  g_autoptr (JsonArray) panels = json_array_new ();

  json_array_add_element (panels, plt_json_copy_deep (panel));
  plt_path_set (root, "panels", json_node_init_array (json_node_alloc (), panels));
  return plt_recipe_new (root, error);
}
