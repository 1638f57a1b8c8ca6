#include "recipe/compose-private.h"

#include "io/bytes/json.h"
#include "plot/axis-range.h"
#include "recipe/keys.h"
#include "recipe/styles.h"

#include <glib/gi18n.h>

#define NARROWEST_FOR_TWO_COLUMNS 120 /* In mm. */

static void
clear_part (void *data)
{
  PltPart *part = data;

  g_free (part->path);
  g_free (part->name);
  g_free (part->shown_name);
}

static void
note_no_effect (const PltPanelEdit *edit, const char *key, const char *reason)
{
  if (plt_json_given (edit->json, key) != NULL)
    g_ptr_array_add (edit->composition->notices,
                     g_strdup_printf ("%s.%s: %s", edit->path, key, reason));
}

static bool
read_switch (JsonNode *object, const char *key, bool otherwise)
{
  JsonNode *value = plt_json_given (object, key);

  return value != NULL ? json_node_get_boolean (value) : otherwise;
}

static size_t
read_count (JsonNode *object, const char *key, size_t otherwise)
{
  return (size_t) plt_json_number (plt_json_given (object, key), (double) otherwise);
}

/* Notes the value in @style of each key of @table but @skipped, which may be NULL. */
static void
note_style (PltComposition *composition, const char *path, const PltFigureStyle *style,
            const PltRecipeKey *table, const char *skipped)
{
  g_autoptr (JsonNode) values = plt_style_to_json (style);

  for (const PltRecipeKey *key = table; key->key != NULL; key++)
    if (g_strcmp0 (key->key, skipped) != 0)
      plt_composition_set_effect (composition, path, key->key,
                                  plt_json_copy_deep (plt_json_given (values, key->key)));
}

static void
add_value_part (const PltPanelEdit *edit, PltPartKind kind, const char *key, const char *name)
{
  g_autofree char *path = plt_path_member (edit->path, key);

  plt_panel_edit_add_part (edit,
                           (PltPart){ kind, .path = path, .name = (char *) name, .frame = -1 });
}

static void
edit_titles (const PltPanelEdit *edit)
{
  PltFigure *figure = edit->plot->figure;
  PltViewState *state = edit->plot->state;
  g_autoptr (GPtrArray) numbers = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *frames_path = plt_path_member (edit->path, "frames");

  plt_read_typed (edit->json, "title", &state->title);
  add_value_part (edit, PLT_PART_TITLE, "title", figure->title);
  plt_composition_set_text (edit->composition, edit->path, "title",
                            state->title
                                ?: state->style.hides_title ? NULL
                                                            : figure->title);
  for (size_t i = 0; i < figure->panels->len; i++)
    {
      PltPanel *frame = plt_figure_panel (figure, i);
      char *number = g_strdup_printf ("%zu", i + 1);
      g_autofree char *path = plt_path_member (frames_path, number);
      g_autofree char *title_path = plt_path_member (path, "title");
      g_autofree char *usual = g_strdup (frame->title);

      g_ptr_array_add (numbers, number);
      if (!plt_read_typed (plt_json_given (plt_json_given (edit->json, "frames"), number), "title",
                           &frame->title)
          && usual == NULL)
        continue;
      plt_composition_set_text (edit->composition, path, "title", frame->title);
      plt_panel_edit_add_part (edit, (PltPart){ PLT_PART_TITLE, .path = title_path, .name = usual,
                                                .frame = (ptrdiff_t) i });
      if (*frame->title == '\0')
        g_clear_pointer (&frame->title, g_free);
    }
  plt_panel_edit_note_unknown (edit, "frames", numbers, numbers);
}

/* Every heat map of the plot takes the choices. Returns: whether it has any. */
static bool
edit_colour_bar (const PltPanelEdit *edit)
{
  const PltFigure *figure = edit->plot->figure;
  JsonNode *given = plt_json_given (edit->json, "colour_bar");
  g_autofree char *path = plt_path_member (edit->path, "colour_bar");
  g_autoptr (GPtrArray) maps = g_ptr_array_new ();
  PltRange extent = PLT_EMPTY_RANGE;

  for (size_t i = 0; i < figure->panels->len; i++)
    {
      PltPanel *frame = plt_figure_panel (figure, i);

      if (!plt_panel_has_map (frame) || frame->map.colours != PLT_MAP_HEAT)
        continue;
      g_ptr_array_add (maps, &frame->map);
      extent = plt_range_join (extent, frame->map.extent);
    }
  if (maps->len == 0)
    return false;

  const PltHeatMap *first = maps->pdata[0];
  const PltRange range = plt_read_limits (given, plt_heat_scale (extent));
  const bool is_limited =
      plt_json_given (given, "min") != NULL || plt_json_given (given, "max") != NULL;
  if (range.low >= range.high)
    plt_refuse_path (
        &edit->composition->mistake, path,
        _ ("This limit lies beyond the other end of the scale. Give both min and max."));
  add_value_part (edit, PLT_PART_COLOUR_BAR, "colour_bar", first->name);
  for (size_t i = 0; i < maps->len; i++)
    {
      PltHeatMap *map = maps->pdata[i];

      plt_read_typed (given, "label", &map->name);
      map->chosen = is_limited ? range : map->chosen;
    }
  plt_composition_set_text (edit->composition, path, "label", first->name);
  plt_composition_set_effect (edit->composition, path, "min", plt_json_new_number (range.low));
  plt_composition_set_effect (edit->composition, path, "max", plt_json_new_number (range.high));
  return true;
}

/* The window is centred on its sample, and so odd. */
static void
edit_smoothing (const PltPanelEdit *edit)
{
  const size_t given = read_count (edit->json, "smoothing", 0), window = given > 1 ? given | 1 : 0;

  if (plt_figure_can_be_smoothed (edit->plot->figure))
    {
      plt_view_state_set_smoothing (edit->plot->state, window);
      plt_composition_set_effect (edit->composition, edit->path, "smoothing",
                                  plt_json_new_number ((double) window));
    }
  else if (window > 0)
    note_no_effect (edit, "smoothing", _ ("The plot has no curve to smooth."));
}

static void
edit_plot (const PltPanelEdit *edit)
{
  PltFigureStyle style = edit->composition->montage->style;

  plt_style_read (edit->json, &style);
  edit->plot->state->style = style.plots;
  edit_titles (edit);
  plt_edit_series (edit);
  edit_smoothing (edit);

  const bool has_bar = edit_colour_bar (edit);
  if (!has_bar)
    {
      note_no_effect (edit, "colour_bar", _ ("The plot has no heat map."));
      note_no_effect (edit, "colour_map", _ ("The plot has no heat map."));
    }
  note_style (edit->composition, edit->path, &style, plt_plot_keys, has_bar ? NULL : "colour_map");
  add_value_part (edit, PLT_PART_LEGEND, "legend", NULL);
  add_value_part (edit, PLT_PART_FOOTNOTES, "footnotes", NULL);
}

/* Returns: (transfer full): a copy of the panel's plot, or a blank one that says what is wrong. */
static PltFigure *
copy_plot (PltPanelEdit *edit, PltPlotCache *cache)
{
  g_autoptr (GError) error = NULL;
  const PltCachedPlot *source = plt_plot_cache_get (cache, edit->json, edit->path, &error);

  if (source != NULL)
    {
      edit->item_names = g_hash_table_ref (source->item_names);
      return plt_figure_copy (source->figure);
    }

  PltFigure *blank = plt_figure_new (NULL, 1);
  plt_figure_add_panel (blank, NULL, NULL, NULL);
  plt_figure_set_note (blank, error->message);
  if (edit->composition->mistake == NULL)
    edit->composition->mistake = g_steal_pointer (&error);
  return blank;
}

static void
add_panel (PltPanelEdit *edit, JsonNode *root, PltPlotCache *cache, bool has_letters)
{
  static const char *const spans[] = { "column_span", "row_span" };
  static const char *const shares[] = { "share_x", "share_y" };
  PltComposition *composition = edit->composition;
  g_autoptr (PltFigure) figure = copy_plot (edit, cache);
  JsonNode *given = plt_json_given (edit->json, "letter");
  const char usual[] = { (char) ('a' + edit->index), '\0' };
  const char *letter = given != NULL ? json_node_get_string (given) : has_letters ? usual : "";

  edit->plot = plt_montage_add (composition->montage, figure, read_count (edit->json, spans[0], 1),
                                read_count (edit->json, spans[1], 1));
  edit->plot->state->letter = *letter != '\0' ? g_strdup (letter) : NULL;
  plt_composition_set_effect (composition, edit->path, "letter", plt_json_new_text (letter));
  plt_panel_edit_add_part (
      edit, (PltPart){ PLT_PART_PANEL, .path = edit->path, .name = figure->title, .frame = -1 });
  for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
    {
      edit->shares[axis] =
          read_switch (edit->json, shares[axis], read_switch (root, shares[axis], false));
      plt_composition_set_effect (composition, edit->path, shares[axis],
                                  plt_json_new_switch (edit->shares[axis]));
      plt_composition_set_effect (composition, edit->path, spans[axis],
                                  plt_json_new_number ((double) edit->plot->n_cells[axis]));
    }
  if (edit->item_names != NULL)
    edit_plot (edit);
}

static void
start_montage (PltComposition *composition, const PltRecipe *recipe, PltHistory *history)
{
  JsonNode *root = plt_recipe_get (recipe, ""), *name = plt_recipe_get (recipe, "name");
  PltFigureStyle style;

  if (plt_recipe_read_style (recipe, history, &style, &composition->mistake)
      && !plt_style_check_font (&style, &composition->mistake))
    g_prefix_error (&composition->mistake,
                    plt_json_given (root, "font") != NULL ? "font: " : "style: ");
  style = plt_figure_style_complete (&style);

  const bool has_pairs =
      plt_recipe_count_panels (recipe) > 1 && style.width_mm >= NARROWEST_FOR_TWO_COLUMNS;
  const size_t n_columns = read_count (root, "columns", has_pairs ? 2 : 1);
  composition->montage = plt_montage_new (&style, n_columns);
  composition->montage->height_mm = plt_json_number (plt_json_given (root, "height"), 0);
  composition->montage->name = name != NULL ? json_node_dup_string (name) : NULL;

  note_style (composition, "", &style, plt_page_keys, NULL);
  note_style (composition, "", &style, plt_plot_keys, NULL);
  plt_composition_set_effect (composition, "", "columns", plt_json_new_number ((double) n_columns));
  plt_composition_set_effect (composition, "", "name",
                              plt_json_new_text (composition->montage->name ?: ""));
  plt_composition_set_effect (composition, "", "style",
                              plt_json_new_text (plt_recipe_style_name (recipe) ?: "default"));
  plt_composition_set_effect (composition, "", "share_x",
                              plt_json_new_switch (read_switch (root, "share_x", false)));
  plt_composition_set_effect (composition, "", "share_y",
                              plt_json_new_switch (read_switch (root, "share_y", false)));
}

PltComposition *
plt_composition_new (const PltRecipe *recipe, PltPlotCache *cache)
{
  PltComposition *composition = g_new0 (PltComposition, 1);
  JsonNode *root = plt_recipe_get (recipe, "");
  g_autoptr (GPtrArray) panels = plt_json_list_values (plt_json_given (root, "panels"));
  const bool has_letters = read_switch (root, "letters", panels->len > 1);
  PltPanelEdit edits[PLT_MAX_PANELS] = { 0 };

  composition->notices = g_ptr_array_new_with_free_func (g_free);
  composition->parts = g_array_new (false, false, sizeof (PltPart));
  g_array_set_clear_func (composition->parts, clear_part);
  composition->effects =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) json_node_unref);
  start_montage (composition, recipe, plt_plot_cache_history (cache));
  plt_composition_set_effect (composition, "", "letters", plt_json_new_switch (has_letters));

  for (size_t i = 0; i < panels->len; i++)
    {
      edits[i] = (PltPanelEdit){ composition, i, panels->pdata[i],
                                 .path = plt_path_element ("panels", i) };
      add_panel (&edits[i], root, cache, has_letters);
    }
  plt_edit_axes (edits, panels->len);
  plt_montage_drop_repeated_legends (composition->montage);
  for (size_t i = 0; i < panels->len; i++)
    {
      g_free (edits[i].path);
      g_clear_pointer (&edits[i].item_names, g_hash_table_unref);
    }
  return composition;
}

void
plt_composition_free (PltComposition *composition)
{
  g_clear_pointer (&composition->montage, plt_montage_free);
  g_clear_error (&composition->mistake);
  g_ptr_array_unref (composition->notices);
  g_array_unref (composition->parts);
  g_hash_table_unref (composition->effects);
  g_free (composition);
}
