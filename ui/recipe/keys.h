/* The keys of a recipe, each declared once: for checking a recipe, and for building an inspector.
 */
#pragma once

#include "base/params.h"

#include <json-glib/json-glib.h>

typedef enum
{
  PLT_KEY_SWITCH,
  PLT_KEY_NUMBER,
  PLT_KEY_WHOLE,
  PLT_KEY_CHOICE, /* A choice's key. */
  PLT_KEY_TEXT,   /* Of at most .max bytes. */
  PLT_KEY_LABEL,  /* Such a text, with mathematics between dollar signs. Empty shows none. */
  PLT_KEY_COLOUR, /* "#0072b2" */
  PLT_KEY_GROUP,  /* An object with the keys of .tables. */
  PLT_KEY_GROUPS, /* An object of those, under any names. */
  PLT_KEY_PANELS, /* A list of those. */
  PLT_KEY_STYLE,  /* A name, or a group. */
  PLT_KEY_RUNS,   /* An id or a UUID, or a list of them. */
  PLT_KEY_ITEMS,  /* An id or a name, or a list of them. */
  PLT_KEY_PICKS,  /* An object of items, under the keys of lists. */
} PltKeyType;

#define PLT_MAX_KEY_TABLES 3

typedef struct PltRecipeKey
{
  const char *key;   /* NULL ends a table. */
  const char *label; /* Untranslated. */
  PltKeyType type;
  double min, max;
  const PltChoice *choices;
  const struct PltRecipeKey *tables[PLT_MAX_KEY_TABLES]; /* The unused are NULL. */
  bool is_required;
} PltRecipeKey;

/* The tables. A style has the page's keys and the plots'. A recipe has those and its own, and
 * overrules its style. A panel has the plots' keys and its own, and overrules the recipe. */
extern const PltRecipeKey plt_page_keys[], plt_plot_keys[], plt_recipe_keys[], plt_panel_keys[];
extern const PltRecipeKey plt_axis_keys[], plt_series_keys[], plt_frame_keys[],
    plt_colour_bar_keys[];

/* A whole recipe, and a style. */
extern const PltRecipeKey plt_recipe_root, plt_style_root;

/* Returns: the row of @table with this @key, or NULL. */
const PltRecipeKey *plt_keys_find (const PltRecipeKey *table, const char *key);

/* Returns: the index among the choices of @key of the one that @value names, or -1. */
int32_t plt_key_find_choice (const PltRecipeKey *key, JsonNode *value);

/* Fails at the first mistake in @value, which lies at @path. */
bool plt_key_check (const PltRecipeKey *key, JsonNode *value, const char *path, GError **error);
