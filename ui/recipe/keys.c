#include "recipe/keys.h"

#include "plot/style.h"
#include "recipe/recipe.h"

#include <glib/gi18n.h>

#define MAX_TEXT_BYTES 500
#define MAX_KEY_BYTES 100
#define MAX_LETTER_BYTES 8
#define MAX_CELLS 8
#define FURTHEST_LIMIT 1e300

/* In the order of PltLegendPlace. */
static const PltChoice legend_places[] = {
  { "auto", N_ ("Automatic") },
  { "above", N_ ("Above") },
  { "below", N_ ("Below") },
  { "right", N_ ("Right") },
  { "top-left", N_ ("Inside, top left") },
  { "top-right", N_ ("Inside, top right") },
  { "bottom-left", N_ ("Inside, bottom left") },
  { "bottom-right", N_ ("Inside, bottom right") },
  { "none", N_ ("None") },
  { NULL },
};

/* In the order of PltColourMap. */
static const PltChoice colour_maps[] = {
  { "auto", N_ ("Automatic") },        { "viridis", N_ ("Viridis") },
  { "magma", N_ ("Magma") },           { "cividis", N_ ("Cividis") },
  { "blues", N_ ("Blues") },           { "greys", N_ ("Greys") },
  { "red-blue", N_ ("Red and blue") }, { NULL },
};

/* In the order of PltDash, from PLT_DASH_SOLID. */
static const PltChoice dashes[] = {
  { "solid", N_ ("Solid") },
  { "dashed", N_ ("Dashed") },
  { "dotted", N_ ("Dotted") },
  { "dash-dot", N_ ("Dash and dot") },
  { NULL },
};

const PltRecipeKey plt_page_keys[] = {
  { "width", N_ ("Width (mm)"), .type = PLT_KEY_NUMBER, 30, 500 },
  { "font", N_ ("Font"), .type = PLT_KEY_TEXT, .max = PLT_MAX_FONT_BYTES },
  { "font_size", N_ ("Font Size (pt)"), .type = PLT_KEY_NUMBER, 4, 48 },
  { "line_weight", N_ ("Line Weight"), .type = PLT_KEY_NUMBER, 0.5, 4 },
  { "dpi", N_ ("Resolution (dpi)"), .type = PLT_KEY_WHOLE, 72, 1200 },
  { NULL },
};

const PltRecipeKey plt_plot_keys[] = {
  { "titles", N_ ("Automatic Titles"), .type = PLT_KEY_SWITCH },
  { "grid", N_ ("Grid"), .type = PLT_KEY_SWITCH },
  { "legend", N_ ("Legend"), .type = PLT_KEY_CHOICE, .choices = legend_places },
  { "colour_map", N_ ("Colour Map"), .type = PLT_KEY_CHOICE, .choices = colour_maps },
  { "footnotes", N_ ("Footnotes"), .type = PLT_KEY_SWITCH },
  { "hints", N_ ("Teaching Notes"), .type = PLT_KEY_SWITCH },
  { NULL },
};

const PltRecipeKey plt_axis_keys[] = {
  { "label", N_ ("Title"), .type = PLT_KEY_LABEL, .max = MAX_TEXT_BYTES },
  { "min", N_ ("From"), .type = PLT_KEY_NUMBER, -FURTHEST_LIMIT, FURTHEST_LIMIT },
  { "max", N_ ("To"), .type = PLT_KEY_NUMBER, -FURTHEST_LIMIT, FURTHEST_LIMIT },
  { "log", N_ ("Logarithmic"), .type = PLT_KEY_SWITCH },
  { NULL },
};

const PltRecipeKey plt_colour_bar_keys[] = {
  { "label", N_ ("Title"), .type = PLT_KEY_LABEL, .max = MAX_TEXT_BYTES },
  { "min", N_ ("From"), .type = PLT_KEY_NUMBER, -FURTHEST_LIMIT, FURTHEST_LIMIT },
  { "max", N_ ("To"), .type = PLT_KEY_NUMBER, -FURTHEST_LIMIT, FURTHEST_LIMIT },
  { NULL },
};

const PltRecipeKey plt_series_keys[] = {
  { "name", N_ ("Name"), .type = PLT_KEY_LABEL, .max = MAX_TEXT_BYTES },
  { "colour", N_ ("Colour"), .type = PLT_KEY_COLOUR },
  { "dash", N_ ("Dash"), .type = PLT_KEY_CHOICE, .choices = dashes },
  { "shown", N_ ("Shown"), .type = PLT_KEY_SWITCH },
  { NULL },
};

const PltRecipeKey plt_frame_keys[] = {
  { "title", N_ ("Title"), .type = PLT_KEY_LABEL, .max = MAX_TEXT_BYTES },
  { "x", N_ ("X Axis"), .type = PLT_KEY_GROUP, .tables = { plt_axis_keys } },
  { "y", N_ ("Y Axis"), .type = PLT_KEY_GROUP, .tables = { plt_axis_keys } },
  { NULL },
};

const PltRecipeKey plt_panel_keys[] = {
  { "run", N_ ("Run"), .type = PLT_KEY_RUNS, .is_required = true },
  { "figure", N_ ("Plot"), .type = PLT_KEY_TEXT, .max = MAX_KEY_BYTES, .is_required = true },
  { "items", N_ ("Items"), .type = PLT_KEY_ITEMS },
  { "picks", N_ ("Picks"), .type = PLT_KEY_PICKS },
  { "step", N_ ("Step"), .type = PLT_KEY_WHOLE, 0, G_MAXINT32 },
  { "across", N_ ("Parameter"), .type = PLT_KEY_TEXT, .max = MAX_KEY_BYTES },
  { "result", N_ ("Result"), .type = PLT_KEY_TEXT, .max = MAX_KEY_BYTES },
  { "colour_by", N_ ("Colour By"), .type = PLT_KEY_TEXT, .max = MAX_KEY_BYTES },
  { "title", N_ ("Title"), .type = PLT_KEY_LABEL, .max = MAX_TEXT_BYTES },
  { "letter", N_ ("Letter"), .type = PLT_KEY_TEXT, .max = MAX_LETTER_BYTES },
  { "column_span", N_ ("Columns Spanned"), .type = PLT_KEY_WHOLE, 1, MAX_CELLS },
  { "row_span", N_ ("Rows Spanned"), .type = PLT_KEY_WHOLE, 1, MAX_CELLS },
  { "share_x", N_ ("Shares X Axis"), .type = PLT_KEY_SWITCH },
  { "share_y", N_ ("Shares Y Axis"), .type = PLT_KEY_SWITCH },
  { "smoothing", N_ ("Smoothing (points)"), .type = PLT_KEY_WHOLE, 0, 100001 },
  { "colour", N_ ("Main Colour"), .type = PLT_KEY_COLOUR },
  { "x", N_ ("X Axis"), .type = PLT_KEY_GROUP, .tables = { plt_axis_keys } },
  { "y", N_ ("Y Axis"), .type = PLT_KEY_GROUP, .tables = { plt_axis_keys } },
  { "axes", N_ ("Axes"), .type = PLT_KEY_GROUPS, .tables = { plt_axis_keys } },
  { "frames", N_ ("Frames"), .type = PLT_KEY_GROUPS, .tables = { plt_frame_keys } },
  { "colour_bar", N_ ("Colour Bar"), .type = PLT_KEY_GROUP, .tables = { plt_colour_bar_keys } },
  { "series", N_ ("Series"), .type = PLT_KEY_GROUPS, .tables = { plt_series_keys } },
  { NULL },
};

static const PltRecipeKey style_name_keys[] = {
  { "name", N_ ("Name"), .type = PLT_KEY_TEXT, .max = MAX_KEY_BYTES },
  { NULL },
};

const PltRecipeKey plt_recipe_keys[] = {
  { "version", N_ ("Version"), .type = PLT_KEY_WHOLE, 1, PLT_RECIPE_VERSION },
  { "name", N_ ("Name"), .type = PLT_KEY_TEXT, .max = MAX_TEXT_BYTES },
  { "style", N_ ("Style"), .type = PLT_KEY_STYLE, .max = MAX_KEY_BYTES,
    .tables = { style_name_keys, plt_page_keys, plt_plot_keys } },
  { "height", N_ ("Height (mm)"), .type = PLT_KEY_NUMBER, 15, PLT_MAX_HEIGHT_MM },
  { "columns", N_ ("Columns"), .type = PLT_KEY_WHOLE, 1, MAX_CELLS },
  { "letters", N_ ("Letters"), .type = PLT_KEY_SWITCH },
  { "share_x", N_ ("Share X Axes in Columns"), .type = PLT_KEY_SWITCH },
  { "share_y", N_ ("Share Y Axes in Rows"), .type = PLT_KEY_SWITCH },
  { "panels", N_ ("Panels"), .type = PLT_KEY_PANELS, 1, PLT_MAX_PANELS,
    .tables = { plt_panel_keys, plt_plot_keys }, .is_required = true },
  { NULL },
};

const PltRecipeKey plt_recipe_root = {
  .type = PLT_KEY_GROUP, .tables = { plt_recipe_keys, plt_page_keys, plt_plot_keys }
};
const PltRecipeKey plt_style_root = { .type = PLT_KEY_GROUP,
                                      .tables = { style_name_keys, plt_page_keys, plt_plot_keys } };

const PltRecipeKey *
plt_keys_find (const PltRecipeKey *table, const char *key)
{
  for (; table != NULL && table->key != NULL; table++)
    if (g_str_equal (table->key, key))
      return table;
  return NULL;
}

int32_t
plt_key_find_choice (const PltRecipeKey *key, JsonNode *value)
{
  for (int32_t i = 0;
       json_node_get_value_type (value) == G_TYPE_STRING && key->choices[i].key != NULL; i++)
    if (g_str_equal (key->choices[i].key, json_node_get_string (value)))
      return i;
  return -1;
}
