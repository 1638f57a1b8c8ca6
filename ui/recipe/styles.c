#include "recipe/styles.h"

#include "io/bytes/json.h"
#include "plot/canvas.h"
#include "recipe/files.h"
#include "recipe/json-path.h"
#include "recipe/keys.h"
#include "run/run-json.h"
#include "store/figures.h"

#include <glib/gi18n.h>

/* Recipes name these, so a release must not change them. */
static const struct
{
  const char *name, *json;
} shipped[] = {
  { "default", "{}" },
  { "journal", "{ \"font_size\": 7, \"line_weight\": 0.85, \"grid\": false, \"hints\": false, "
               "\"dpi\": 600 }" },
  { "slides", "{ \"width\": 254, \"font_size\": 16, \"line_weight\": 1.2, \"hints\": false }" },
};

static const char *
find_shipped (const char *name)
{
  for (size_t i = 0; i < G_N_ELEMENTS (shipped); i++)
    if (g_str_equal (shipped[i].name, name))
      return shipped[i].json;
  return NULL;
}

bool
plt_style_is_shipped (const char *name)
{
  return find_shipped (name) != NULL;
}

static GPtrArray *
list_own (PltHistory *history, GError **error)
{
  return history != NULL ? plt_history_list_kept (history, PLT_KEPT_STYLE, error)
                         : g_ptr_array_new ();
}

/* Returns: (transfer container): the names of the shipped styles and of @own. */
static GPtrArray *
list_names (const GPtrArray *own)
{
  GPtrArray *names = g_ptr_array_new_null_terminated (0, NULL, true);

  for (size_t i = 0; i < G_N_ELEMENTS (shipped); i++)
    g_ptr_array_add (names, (void *) shipped[i].name);
  for (size_t i = 0; i < own->len; i++)
    g_ptr_array_add (names, ((const PltKept *) own->pdata[i])->name);
  return names;
}

GStrv
plt_styles_list (PltHistory *history, GError **error)
{
  g_autoptr (GPtrArray) own = list_own (history, error);
  g_autoptr (GPtrArray) names = own != NULL ? list_names (own) : NULL;

  return names != NULL ? g_strdupv ((GStrv) names->pdata) : NULL;
}

static JsonNode *
parse_style (const char *name, const char *json, GError **error)
{
  g_autoptr (JsonNode) style = plt_recipe_parse_json (json, strlen (json), error);

  if (style == NULL || !plt_key_check (&plt_style_root, style, "", error))
    return NULL;
  plt_path_set (style, "name", plt_json_new_text (name));
  return g_steal_pointer (&style);
}

/* @own may be NULL, after a failure. */
static const PltKept *
find_own (const GPtrArray *own, const char *name, GError **error)
{
  if (own == NULL)
    return NULL;
  for (size_t i = 0; i < own->len; i++)
    if (g_str_equal (((const PltKept *) own->pdata[i])->name, name))
      return own->pdata[i];

  g_autoptr (GPtrArray) names = list_names (own);
  g_autofree char *list = plt_list_choices (names);
  plt_refuse_path (error, "", _ ("There is no style “%s”. Choose from %s."), name, list);
  return NULL;
}

JsonNode *
plt_style_find (PltHistory *history, const char *name, GError **error)
{
  if (plt_style_is_shipped (name))
    return parse_style (name, find_shipped (name), error);

  g_autoptr (GPtrArray) own = list_own (history, error);
  const PltKept *style = find_own (own, name, error);
  return style != NULL ? parse_style (name, style->json, error) : NULL;
}

bool
plt_style_delete (PltHistory *history, const char *name, GError **error)
{
  if (plt_style_is_shipped (name))
    return plt_refuse_path (error, "",
                            _ ("The style “%s” comes with Plateau, and cannot be deleted."), name);

  g_autoptr (GPtrArray) own = list_own (history, error);
  const PltKept *style = find_own (own, name, error);
  return style != NULL && plt_history_forget_kept (history, PLT_KEPT_STYLE, style->id, error);
}

bool
plt_style_save (PltHistory *history, JsonNode *style, GError **error)
{
  if (!plt_key_check (&plt_style_root, style, "", error))
    return false;

  const char *name = plt_json_text (json_node_get_object (style), "name");
  if (name == NULL || *name == '\0')
    return plt_refuse_path (error, "name", _ ("Give the style a name."));
  if (plt_style_is_shipped (name))
    return plt_refuse_path (error, "name",
                            _ ("The style “%s” comes with Plateau. Choose another name."), name);

  /* The history has the name beside it, where an import can change it. */
  g_autoptr (JsonNode) choices = plt_json_copy_deep (style);
  plt_path_set (choices, "name", NULL);

  g_autofree char *json = plt_json_to_text (choices);
  return plt_history_keep_style (history, name, json, error);
}

static void
read_number (JsonNode *object, const char *key, double *number)
{
  *number = plt_json_number (plt_json_member (object, key), *number);
}

static void
read_hiding (JsonNode *object, const char *key, bool *hides)
{
  if (plt_json_given (object, key) != NULL)
    *hides = !json_node_get_boolean (plt_json_given (object, key));
}

static uint32_t
read_choice (JsonNode *object, const char *key, uint32_t otherwise)
{
  JsonNode *value = plt_json_given (object, key);

  return value != NULL ? (uint32_t) plt_key_find_choice (plt_keys_find (plt_plot_keys, key), value)
                       : otherwise;
}

void
plt_style_read (JsonNode *object, PltFigureStyle *style)
{
  PltPlotStyle *plots = &style->plots;

  if (plt_json_given (object, "font") != NULL)
    g_strlcpy (style->font, json_node_get_string (plt_json_given (object, "font")),
               sizeof style->font);
  read_number (object, "width", &style->width_mm);
  read_number (object, "font_size", &style->font_size);
  read_number (object, "line_weight", &style->line_weight);
  read_number (object, "dpi", &style->dpi);
  read_hiding (object, "titles", &plots->hides_title);
  read_hiding (object, "grid", &plots->hides_grid);
  read_hiding (object, "footnotes", &plots->hides_footnotes);
  read_hiding (object, "hints", &plots->hides_hints);
  plots->legend = read_choice (object, "legend", plots->legend);
  plots->colour_map = read_choice (object, "colour_map", plots->colour_map);
}

static JsonNode *
write_choice (const char *key, uint32_t choice)
{
  return plt_json_new_text (plt_keys_find (plt_plot_keys, key)->choices[choice].key);
}

JsonNode *
plt_style_to_json (const PltFigureStyle *style)
{
  const PltFigureStyle whole = plt_figure_style_complete (style);
  JsonNode *object = plt_json_new_object ();

  plt_path_set (object, "width", plt_json_new_number (whole.width_mm));
  plt_path_set (object, "font", plt_json_new_text (whole.font));
  plt_path_set (object, "font_size", plt_json_new_number (whole.font_size));
  plt_path_set (object, "line_weight", plt_json_new_number (whole.line_weight));
  plt_path_set (object, "dpi", plt_json_new_number (whole.dpi));
  plt_path_set (object, "titles", plt_json_new_switch (!whole.plots.hides_title));
  plt_path_set (object, "grid", plt_json_new_switch (!whole.plots.hides_grid));
  plt_path_set (object, "legend", write_choice ("legend", whole.plots.legend));
  plt_path_set (object, "colour_map", write_choice ("colour_map", whole.plots.colour_map));
  plt_path_set (object, "footnotes", plt_json_new_switch (!whole.plots.hides_footnotes));
  plt_path_set (object, "hints", plt_json_new_switch (!whole.plots.hides_hints));
  return object;
}

bool
plt_style_check_font (const PltFigureStyle *style, GError **error)
{
  /* Listing the fonts is slow, and the usual one stands for whichever the machine prefers. */
  if (style->font[0] == '\0' || g_str_equal (style->font, plt_figure_style_complete (NULL).font))
    return true;

  g_auto (GStrv) fonts = plt_canvas_list_fonts ();
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  for (char **font = fonts; *font != NULL; font++)
    {
      if (g_ascii_strcasecmp (*font, style->font) == 0)
        return true;
      g_ptr_array_add (names, *font);
    }

  g_autofree char *list = plt_list_choices (names);
  return plt_refuse_path (error, "",
                          _ ("The font “%s” is not installed. Install it, or choose from %s."),
                          style->font, list);
}

bool
plt_style_load (PltHistory *history, const char *name, PltFigureStyle *style, GError **error)
{
  g_autoptr (JsonNode) object = plt_style_find (history, name, error);

  *style = (PltFigureStyle){ 0 };
  plt_style_read (object, style);
  return object != NULL && plt_style_check_font (style, error);
}

const char *
plt_recipe_style_name (const PltRecipe *recipe)
{
  JsonNode *style = plt_recipe_get (recipe, "style");
  JsonNode *name =
      style != NULL && JSON_NODE_HOLDS_OBJECT (style) ? plt_json_given (style, "name") : style;

  return name != NULL ? json_node_get_string (name) : NULL;
}

bool
plt_recipe_read_style (const PltRecipe *recipe, PltHistory *history, PltFigureStyle *style,
                       GError **error)
{
  JsonNode *given = plt_recipe_get (recipe, "style");
  const bool is_named = given != NULL && !JSON_NODE_HOLDS_OBJECT (given);
  g_autoptr (JsonNode) found =
      is_named ? plt_style_find (history, json_node_get_string (given), error) : NULL;

  *style = (PltFigureStyle){ 0 };
  plt_style_read (is_named ? found : given, style);
  plt_style_read (plt_recipe_get (recipe, ""), style);
  if (!is_named || found != NULL)
    return true;
  g_prefix_error (error, "style: ");
  return false;
}

/* Larger text would not fit a figure's own size. So a style that has both a width and larger text
 * brings its width, and the height keeps its proportion. */
static void
resize_for_style (JsonNode *root, const PltRecipe *recipe, PltHistory *history, JsonNode *style)
{
  const double height = plt_json_number (plt_json_given (root, "height"), 0);
  PltFigureStyle before, after = { 0 };

  plt_recipe_read_style (recipe, history, &before, NULL);
  plt_style_read (style, &after);
  before = plt_figure_style_complete (&before);
  if (after.width_mm <= before.width_mm || after.font_size <= before.font_size)
    return;
  plt_path_set (root, "width", NULL);
  if (height > 0)
    plt_path_set (root, "height",
                  plt_json_new_number (
                      fmin (round (height * after.width_mm / before.width_mm), PLT_MAX_HEIGHT_MM)));
}

PltRecipe *
plt_recipe_restyle (const PltRecipe *recipe, PltHistory *history, const char *name, GError **error)
{
  g_autoptr (JsonNode) style = plt_style_find (history, name, error);
  g_autoptr (JsonNode) root = plt_json_copy_deep (plt_recipe_get (recipe, ""));
  g_autoptr (GPtrArray) keys = plt_json_list_names (style);

  if (style == NULL)
    return NULL;
  resize_for_style (root, recipe, history, style);
  for (size_t i = 0; i < keys->len; i++)
    if (!g_str_equal (keys->pdata[i], "name") && !g_str_equal (keys->pdata[i], "width"))
      plt_path_set (root, keys->pdata[i], NULL);
  plt_path_set (root, "style",
                plt_style_is_shipped (name) ? plt_json_new_text (name) : g_steal_pointer (&style));
  return plt_recipe_new (root, error);
}

bool
plt_recipe_save_style (const PltRecipe *recipe, PltHistory *history, const char *name,
                       GError **error)
{
  PltFigureStyle style;

  if (!plt_recipe_read_style (recipe, history, &style, error))
    return false;

  g_autoptr (JsonNode) object = plt_style_to_json (&style);
  plt_path_set (object, "name", plt_json_new_text (name));
  return plt_style_save (history, object, error);
}
