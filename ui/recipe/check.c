/* Checks JSON against the tables of keys. */
#include "base/format.h"
#include "figures/selection.h"
#include "io/bytes/json.h"
#include "plot/math-text.h"
#include "recipe/json-path.h"
#include "recipe/keys.h"
#include "recipe/recipe.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_NAMED_GROUPS 1000

static const char *
text_of (JsonNode *value)
{
  const char *text =
      json_node_get_value_type (value) == G_TYPE_STRING ? json_node_get_string (value) : NULL;

  return text != NULL && g_utf8_validate (text, -1, NULL) ? text : NULL;
}

static bool
check_switch (const PltRecipeKey *key, JsonNode *value, const char *path, GError **error)
{
  return json_node_get_value_type (value) == G_TYPE_BOOLEAN
         || plt_refuse_path (error, path, _ ("Give true or false."));
}

static bool
check_number (const PltRecipeKey *key, JsonNode *value, const char *path, GError **error)
{
  const double number = plt_json_number (value, NAN);
  const bool is_whole = key->type == PLT_KEY_WHOLE;

  if (number >= key->min && number <= key->max && (!is_whole || number == rint (number)))
    return true;
  return plt_refuse_path (error, path,
                          is_whole ? _ ("Give a whole number from %s to %s.")
                                   : _ ("Give a number from %s to %s."),
                          plt_format_exact (key->min).text, plt_format_exact (key->max).text);
}

static bool
check_choice (const PltRecipeKey *key, JsonNode *value, const char *path, GError **error)
{
  if (plt_key_find_choice (key, value) >= 0)
    return true;

  g_autoptr (GPtrArray) keys = g_ptr_array_new ();
  for (const PltChoice *choice = key->choices; choice->key != NULL; choice++)
    g_ptr_array_add (keys, (void *) choice->key);

  g_autofree char *list = plt_list_choices (keys);
  return plt_refuse_path (error, path, _ ("Choose from %s."), list);
}

/* To JSON, the start of "\tau", "\nu", "\rho", "\beta" or "\frac" is a control character. */
static bool
has_lost_backslash (const char *typed)
{
  g_autofree char *text = plt_math_from_typed (typed);
  g_auto (GStrv) parts = plt_math_split (text);
  bool is_lost = false;

  for (size_t i = 0; parts[i] != NULL; i++)
    is_lost |= i % 2 == 1 && strpbrk (parts[i], "\b\f\n\r\t") != NULL;
  return is_lost;
}

static bool
check_text (const PltRecipeKey *key, JsonNode *value, const char *path, GError **error)
{
  const char *text = text_of (value);
  g_autoptr (GError) fault = NULL;

  if (text == NULL || (double) strlen (text) > key->max)
    return plt_refuse_path (error, path, _ ("Give a text in quotes, of at most %.0f bytes."),
                            key->max);
  if (key->type == PLT_KEY_LABEL && has_lost_backslash (text))
    return plt_refuse_path (error, path,
                            _ ("A formula has a tab, a line break or the like. JSON needs each "
                               "backslash twice, as in \"$\\\\tau$\"."));
  return key->type != PLT_KEY_LABEL || plt_math_check (text, &fault)
         || plt_refuse_path (error, path, "%s", fault->message);
}

static bool
check_colour (const PltRecipeKey *key, JsonNode *value, const char *path, GError **error)
{
  const char *text = text_of (value);

  return (text != NULL && g_regex_match_simple ("\\A#[[:xdigit:]]{6}\\z", text, 0, 0))
         || plt_refuse_path (error, path, _ ("Give a colour such as \"#0072b2\"."));
}

static bool
refuse_unknown_key (const PltRecipeKey *group, const char *path, GError **error)
{
  g_autoptr (GPtrArray) keys = g_ptr_array_new ();

  for (size_t i = 0; i < PLT_MAX_KEY_TABLES; i++)
    for (const PltRecipeKey *key = group->tables[i]; key != NULL && key->key != NULL; key++)
      g_ptr_array_add (keys, (void *) key->key);

  g_autofree char *list = plt_list_choices (keys);
  return plt_refuse_path (error, path, _ ("There is no such key. Choose from %s."), list);
}

static bool
check_limits (JsonNode *group, const char *path, GError **error)
{
  const double min = plt_json_number (plt_json_member (group, "min"), NAN);
  const double max = plt_json_number (plt_json_member (group, "max"), NAN);
  g_autofree char *place = plt_path_member (path, "min");

  return !(min >= max)
         || plt_refuse_path (error, place, _ ("Give a number below the upper limit, %s."),
                             plt_format_exact (max).text);
}

static bool
check_group (const PltRecipeKey *group, JsonNode *value, const char *path, GError **error)
{
  g_autoptr (GPtrArray) names = plt_json_list_names (value);

  if (!JSON_NODE_HOLDS_OBJECT (value))
    return plt_refuse_path (error, path, _ ("Give an object, in braces."));
  for (size_t i = 0; i < names->len; i++)
    {
      g_autofree char *place = plt_path_member (path, names->pdata[i]);
      JsonNode *member = plt_json_given (value, names->pdata[i]);
      const PltRecipeKey *key = NULL;

      for (size_t table = 0; table < PLT_MAX_KEY_TABLES && key == NULL; table++)
        key = plt_keys_find (group->tables[table], names->pdata[i]);
      if (key == NULL)
        return refuse_unknown_key (group, place, error);
      if (member != NULL && !plt_key_check (key, member, place, error))
        return false;
    }
  for (const PltRecipeKey *key = group->tables[0]; key->key != NULL; key++)
    if (key->is_required && plt_json_given (value, key->key) == NULL)
      {
        g_autofree char *place = plt_path_member (path, key->key);

        return plt_refuse_path (error, place, _ ("This key is missing."));
      }
  return check_limits (value, path, error);
}

static bool
check_items (const PltRecipeKey *key, JsonNode *value, const char *path, GError **error)
{
  g_autoptr (GPtrArray) items = plt_json_list_values (value);
  bool are_names = items->len > 0 && items->len <= PLT_MAX_PICKS;

  for (size_t i = 0; are_names && i < items->len; i++)
    are_names = text_of (items->pdata[i]) != NULL
                || json_node_get_value_type (items->pdata[i]) == G_TYPE_INT64;
  return are_names
         || plt_refuse_path (error, path, _ ("Give a list of 1 to %d names."), PLT_MAX_PICKS);
}

/* Groups, or lists of items, under names that only the run can judge. */
static bool
check_named (const PltRecipeKey *key, JsonNode *value, const char *path, GError **error)
{
  g_autoptr (GPtrArray) names = plt_json_list_names (value);

  if (!JSON_NODE_HOLDS_OBJECT (value) || names->len > MAX_NAMED_GROUPS)
    return plt_refuse_path (error, path, _ ("Give an object, in braces, of at most %d members."),
                            MAX_NAMED_GROUPS);
  for (size_t i = 0; i < names->len; i++)
    {
      g_autofree char *place = plt_path_member (path, names->pdata[i]);
      JsonNode *member = plt_json_member (value, names->pdata[i]);

      if (!g_utf8_validate (names->pdata[i], -1, NULL))
        return plt_refuse_path (error, place, _ ("This name is not valid Unicode."));
      if (!(key->type == PLT_KEY_PICKS ? check_items : check_group) (key, member, place, error))
        return false;
    }
  return true;
}

static bool
check_panels (const PltRecipeKey *key, JsonNode *value, const char *path, GError **error)
{
  g_autoptr (GPtrArray) panels = plt_json_list_values (value);

  if (!JSON_NODE_HOLDS_ARRAY (value) || panels->len < key->min || panels->len > key->max)
    return plt_refuse_path (error, path, _ ("Give a list of %.0f to %.0f panels."), key->min,
                            key->max);
  for (size_t i = 0; i < panels->len; i++)
    {
      g_autofree char *place = plt_path_element (path, i);

      if (!check_group (key, panels->pdata[i], place, error))
        return false;
    }
  return true;
}

static bool
check_style (const PltRecipeKey *key, JsonNode *value, const char *path, GError **error)
{
  return (JSON_NODE_HOLDS_OBJECT (value) ? check_group : check_text) (key, value, path, error);
}

static bool
check_runs (const PltRecipeKey *key, JsonNode *value, const char *path, GError **error)
{
  g_autoptr (GPtrArray) runs = plt_json_list_values (value);
  bool are_runs = runs->len > 0 && runs->len <= PLT_MAX_RECIPE_RUNS;

  for (size_t i = 0; are_runs && i < runs->len; i++)
    are_runs = json_node_get_value_type (runs->pdata[i]) == G_TYPE_INT64
                   ? json_node_get_int (runs->pdata[i]) > 0
                   : g_uuid_string_is_valid (text_of (runs->pdata[i]) ?: "");
  return are_runs
         || plt_refuse_path (
             error, path, _ ("Give a run’s id, as a number, or its UUID; or a list of up to %d."),
             PLT_MAX_RECIPE_RUNS);
}

bool
plt_key_check (const PltRecipeKey *key, JsonNode *value, const char *path, GError **error)
{
  static bool (*const checks[]) (const PltRecipeKey *, JsonNode *, const char *, GError **) = {
    [PLT_KEY_SWITCH] = check_switch, [PLT_KEY_NUMBER] = check_number,
    [PLT_KEY_WHOLE] = check_number,  [PLT_KEY_CHOICE] = check_choice,
    [PLT_KEY_TEXT] = check_text,     [PLT_KEY_LABEL] = check_text,
    [PLT_KEY_COLOUR] = check_colour, [PLT_KEY_GROUP] = check_group,
    [PLT_KEY_GROUPS] = check_named,  [PLT_KEY_PANELS] = check_panels,
    [PLT_KEY_STYLE] = check_style,   [PLT_KEY_RUNS] = check_runs,
    [PLT_KEY_ITEMS] = check_items,   [PLT_KEY_PICKS] = check_named,
  };

  return checks[key->type](key, value, path, error);
}
