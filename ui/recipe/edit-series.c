/* Changes the names, colours, dashes and presence of a plot's series. A series here is an entry of
 * the legend: all the lines, regions and spans of one name. */
#include "recipe/compose-private.h"

#include "plot/draw-looks.h"
#include "plot/legend.h"
#include "plot/math-text.h"
#include "recipe/keys.h"

static const PltLegendEntry *
get_entry (const GArray *entries, size_t index)
{
  return &g_array_index (entries, PltLegendEntry, index);
}

/* Returns: (transfer full): the entry's place from 1; or NULL if that is the name of an entry. */
static char *
number_entry (const GArray *entries, size_t index)
{
  g_autofree char *number = g_strdup_printf ("%zu", index + 1);

  for (size_t i = 0; i < entries->len; i++)
    if (g_str_equal (get_entry (entries, i)->name, number))
      return NULL;
  return g_steal_pointer (&number);
}

char *
plt_series_key (const GArray *entries, size_t index, bool is_of_runs)
{
  char *number = is_of_runs ? number_entry (entries, index) : NULL;

  return number ?: plt_math_to_plain (get_entry (entries, index)->name);
}

static bool
read_colour (JsonNode *object, uint32_t *rgb)
{
  JsonNode *colour = plt_json_given (object, "colour");

  if (colour != NULL)
    *rgb = (uint32_t) g_ascii_strtoull (json_node_get_string (colour) + 1, NULL, 16);
  return colour != NULL;
}

static bool
is_shown (JsonNode *choices)
{
  JsonNode *shown = plt_json_given (choices, "shown");

  return shown == NULL || json_node_get_boolean (shown);
}

static const PltRecipeKey *
dash_key (void)
{
  return plt_keys_find (plt_series_keys, "dash");
}

static PltLook
change_look (const PltPanelEdit *edit, PltLook look, JsonNode *choices)
{
  JsonNode *dash = plt_json_given (choices, "dash");
  uint32_t rgb = 0;

  if (read_colour (choices, &rgb) || (look.colour == 0 && read_colour (edit->json, &rgb)))
    look = plt_look_recolour (look, rgb);
  if (dash != NULL)
    look.dash = (PltDash) (PLT_DASH_SOLID + plt_key_find_choice (dash_key (), dash));
  return look;
}

/* An empty name takes the series out of the legend. */
static void
rename_layer (char **name, JsonNode *choices)
{
  if (plt_read_typed (choices, "name", name) && **name == '\0')
    g_clear_pointer (name, g_free);
}

static JsonNode *
look_up (GHashTable *choices, const char *name)
{
  return name != NULL ? g_hash_table_lookup (choices, name) : NULL;
}

/* The levels of one density have one colour. */
static void
edit_regions (const PltPanelEdit *edit, PltRegions *regions, GHashTable *all_choices)
{
  for (size_t level = 0; level < regions->n_levels; level++)
    {
      JsonNode *choices = look_up (all_choices, regions->names[level]);

      regions->colour = change_look (edit, (PltLook){ .colour = regions->colour }, choices).colour;
      rename_layer (&regions->names[level], choices);
      if (is_shown (choices))
        continue;
      regions->levels[level] = 0;
      g_clear_pointer (&regions->names[level], g_free);
    }
}

static void
edit_frame (const PltPanelEdit *edit, PltPanel *frame, GHashTable *all_choices)
{
  for (guint i = frame->series->len; i-- > 0;)
    {
      PltSeries *series = plt_panel_series (frame, i);
      JsonNode *choices = look_up (all_choices, series->name);

      series->look = change_look (edit, series->look, choices);
      rename_layer (&series->name, choices);
      if (!is_shown (choices))
        g_ptr_array_remove_index (frame->series, i);
    }
  for (guint i = frame->marks->len; i-- > 0;)
    {
      PltMark *mark = frame->marks->pdata[i];
      JsonNode *choices = mark->kind == PLT_MARK_SPAN ? look_up (all_choices, mark->name) : NULL;

      rename_layer (&mark->name, choices);
      if (!is_shown (choices))
        g_ptr_array_remove_index (frame->marks, i);
    }
  for (size_t i = 0; i < frame->regions->len; i++)
    edit_regions (edit, plt_panel_regions (frame, i), all_choices);
}

static void
note_colour (const PltPanelEdit *edit, const char *path, PltLook look)
{
  const PltTheme *theme = plt_theme_get (false, false);
  g_autofree char *colour = g_strdup_printf (
      "#%06x", look.shape == PLT_SHAPE_BARS ? plt_theme_bar_colour (theme, look.colour)
                                            : plt_theme_colour (theme, look.colour));

  plt_composition_set_effect (edit->composition, path, "colour", plt_json_new_text (colour));
}

static void
note_entry (const PltPanelEdit *edit, const PltLegendEntry *entry, const char *key,
            JsonNode *choices)
{
  g_autofree char *all = plt_path_member (edit->path, "series");
  g_autofree char *path = plt_path_member (all, key);
  g_autofree char *name = g_strdup (entry->name);
  const PltLook look = change_look (edit, entry->look, choices);
  const bool is_span =
      entry->look.shape == PLT_SHAPE_AREA && entry->look.colour == PLT_COLOUR_NEUTRAL;

  rename_layer (&name, choices);
  plt_panel_edit_add_part (edit, (PltPart){ PLT_PART_SERIES, .path = path,
                                            .name = (char *) entry->name, .frame = -1,
                                            .shown_name = is_shown (choices) ? name : NULL });
  plt_composition_set_text (edit->composition, path, "name", name);
  plt_composition_set_effect (edit->composition, path, "shown",
                              plt_json_new_switch (is_shown (choices)));
  if (!is_span)
    note_colour (edit, path, look);
  if ((look.shape == PLT_SHAPE_LINE || look.shape == PLT_SHAPE_HISTOGRAM) && !look.faint)
    plt_composition_set_effect (
        edit->composition, path, "dash",
        plt_json_new_text (dash_key ()->choices[plt_look_dash (look) - PLT_DASH_SOLID].key));
}

/* Whether something in the first colour has no entry of its own, by which to change it. */
static bool
has_main_colour (const PltFigure *figure)
{
  for (size_t p = 0; p < figure->panels->len; p++)
    for (size_t i = 0; i < plt_figure_panel (figure, p)->series->len; i++)
      {
        const PltSeries *series = plt_panel_series (plt_figure_panel (figure, p), i);

        if (series->name == NULL && series->look.colour == 0)
          return true;
      }
  return false;
}

void
plt_edit_series (const PltPanelEdit *edit)
{
  const PltFigure *figure = edit->plot->figure;
  JsonNode *given = plt_json_given (edit->json, "series");
  g_autoptr (GPtrArray) runs = plt_json_list_values (plt_json_given (edit->json, "run"));
  g_autoptr (GArray) entries = plt_legend_collect (figure->original);
  g_autoptr (GHashTable) all_choices = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (g_free);

  for (size_t i = 0; i < entries->len; i++)
    {
      char *name = plt_math_to_plain (get_entry (entries, i)->name);
      g_autofree char *number = number_entry (entries, i);
      char *key = plt_json_given (given, name) != NULL ? g_strdup (name)
                  : number != NULL && plt_json_given (given, number) != NULL
                      ? g_strdup (number)
                      : plt_series_key (entries, i, runs->len > 1);

      g_ptr_array_add (names, name);
      g_ptr_array_add (keys, key);
      g_hash_table_insert (all_choices, (char *) get_entry (entries, i)->name,
                           plt_json_given (given, key));
      note_entry (edit, get_entry (entries, i), key, plt_json_given (given, key));
    }
  plt_panel_edit_note_unknown (edit, "series", keys, names);
  if (has_main_colour (figure) || plt_json_given (edit->json, "colour") != NULL)
    note_colour (edit, edit->path, change_look (edit, (PltLook){ 0 }, NULL));
  for (size_t i = 0; i < figure->panels->len; i++)
    edit_frame (edit, plt_figure_panel (figure, i), all_choices);
}
