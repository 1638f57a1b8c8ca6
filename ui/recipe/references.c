#include "recipe/references.h"

#include "recipe/files.h"
#include "recipe/json-path.h"
#include "recipe/styles.h"

#include <glib/gi18n.h>

/* @run may be changed in place. */
typedef bool (*RunFunc) (JsonNode *run, const char *path, void *data, GError **error);

static bool
for_each_run (JsonNode *root, RunFunc func, void *data, GError **error)
{
  g_autoptr (GPtrArray) panels = plt_json_list_values (plt_json_given (root, "panels"));

  for (size_t i = 0; i < panels->len; i++)
    {
      g_autoptr (GPtrArray) runs = plt_json_list_values (plt_json_given (panels->pdata[i], "run"));
      g_autofree char *path = g_strdup_printf ("panels[%zu].run", i);

      for (size_t k = 0; k < runs->len; k++)
        if (!func (runs->pdata[k], path, data, error))
          return false;
    }
  return true;
}

char *
plt_recipe_read_reference (JsonNode *run)
{
  return json_node_get_value_type (run) == G_TYPE_INT64
             ? g_strdup_printf ("%jd", (intmax_t) json_node_get_int (run))
             : g_ascii_strdown (json_node_get_string (run), -1);
}

static bool
collect (JsonNode *run, const char *path, void *references, GError **error)
{
  g_autofree char *reference = plt_recipe_read_reference (run);

  if (!g_ptr_array_find_with_equal_func (references, reference, g_str_equal, NULL))
    g_ptr_array_add (references, g_steal_pointer (&reference));
  return true;
}

GStrv
plt_recipe_list_runs (const PltRecipe *recipe)
{
  GPtrArray *references = g_ptr_array_new_null_terminated (1, NULL, true);

  for_each_run (plt_recipe_get (recipe, ""), collect, references, NULL);
  return (GStrv) g_ptr_array_free (references, false);
}

static bool
replace (JsonNode *run, const char *path, void *data, GError **error)
{
  const char *const *from_and_to = data;
  g_autofree char *reference = plt_recipe_read_reference (run);

  if (g_ascii_strcasecmp (reference, from_and_to[0]) == 0)
    json_node_set_string (run, from_and_to[1]);
  return true;
}

PltRecipe *
plt_recipe_repoint (const PltRecipe *recipe, const char *from, const char *to, GError **error)
{
  g_autoptr (JsonNode) root = plt_json_copy_deep (plt_recipe_get (recipe, ""));

  for_each_run (root, replace, (const char *[]){ from, to }, NULL);
  return plt_recipe_new (root, error);
}

/* A UUID stays even if its run has gone, since an import may bring that back. */
static bool
pin_run (JsonNode *run, const char *path, void *history, GError **error)
{
  g_autofree char *reference = plt_recipe_read_reference (run);
  g_autofree char *uuid = g_uuid_string_is_valid (reference)
                              ? g_strdup (reference)
                              : plt_history_find_uuid (history, json_node_get_int (run));

  if (uuid == NULL)
    return plt_refuse_path (error, path, _ ("The history has no run %s."), reference);
  json_node_set_string (run, uuid);
  return true;
}

PltRecipe *
plt_recipe_pin (const PltRecipe *recipe, PltHistory *history, GError **error)
{
  JsonNode *given = plt_recipe_get (recipe, ""), *style = plt_recipe_get (recipe, "style");
  g_autoptr (GPtrArray) keys = plt_json_list_names (given);
  g_autoptr (JsonNode) root = plt_json_new_object ();

  /* For a reader, the version comes first and the panels last. */
  plt_path_set (root, "version", plt_json_new_number (PLT_RECIPE_VERSION));
  for (size_t i = 0; i < keys->len; i++)
    if (!g_str_equal (keys->pdata[i], "panels") && plt_json_given (given, keys->pdata[i]) != NULL)
      plt_path_set (root, keys->pdata[i],
                    plt_json_copy_deep (plt_json_given (given, keys->pdata[i])));
  plt_path_set (root, "panels", plt_json_copy_deep (plt_json_given (given, "panels")));

  if (style != NULL && !JSON_NODE_HOLDS_OBJECT (style)
      && !plt_style_is_shipped (json_node_get_string (style)))
    {
      JsonNode *copy = plt_style_find (history, json_node_get_string (style), error);

      if (copy == NULL)
        {
          g_prefix_error (error, "style: ");
          return NULL;
        }
      plt_path_set (root, "style", copy);
    }
  return for_each_run (root, pin_run, history, error) ? plt_recipe_new (root, error) : NULL;
}

/* The history has the name beside the recipe, where an import can change it. */
bool
plt_recipe_keep (const PltRecipe *recipe, PltHistory *history, int64_t *id, GError **error)
{
  JsonNode *name = plt_recipe_get (recipe, "name");
  g_autoptr (PltRecipe) pinned = plt_recipe_pin (recipe, history, error);
  g_autoptr (PltRecipe) nameless =
      pinned != NULL ? plt_recipe_set (pinned, "name", NULL, error) : NULL;

  if (nameless == NULL)
    return false;

  g_autofree char *json = plt_recipe_to_text (nameless);
  const bool is_named = name != NULL && *json_node_get_string (name) != '\0';
  return plt_history_keep_figure (
      history, id, is_named ? json_node_get_string (name) : _ ("Figure"), json, error);
}

PltRecipe *
plt_recipe_of_kept (const PltKept *figure, GError **error)
{
  g_autoptr (PltRecipe) nameless = plt_recipe_parse (figure->json, strlen (figure->json), error);

  return nameless != NULL
             ? plt_recipe_set (nameless, "name", plt_json_new_text (figure->name), error)
             : NULL;
}

bool
plt_recipe_save (const PltRecipe *recipe, PltHistory *history, const char *path, GError **error)
{
  g_autoptr (PltRecipe) pinned = plt_recipe_pin (recipe, history, error);
  g_autofree char *text = pinned != NULL ? plt_recipe_to_text (pinned) : NULL;

  return text != NULL && plt_recipe_check_output (history, path, error)
         && plt_recipe_save_text (text, path, error);
}
