#include "recipe/recipe.h"

#include "io/bytes/json.h"
#include "recipe/files.h"
#include "recipe/json-path.h"
#include "recipe/keys.h"
#include "run/run-json.h"

#include <glib/gi18n.h>

struct PltRecipe
{
  JsonNode *root;
};

static bool
check_version (JsonNode *root, GError **error)
{
  return plt_json_number (plt_json_member (root, "version"), 1) <= PLT_RECIPE_VERSION
         || plt_refuse_path (error, "version",
                             _ ("A newer Plateau wrote this recipe. Update Plateau to draw it."));
}

static bool
check_run_count (JsonNode *root, GError **error)
{
  g_autoptr (GPtrArray) panels = plt_json_list_values (plt_json_member (root, "panels"));
  g_autoptr (GHashTable) distinct = g_hash_table_new (json_node_hash, json_node_equal);

  for (size_t i = 0; i < panels->len; i++)
    {
      g_autoptr (GPtrArray) runs = plt_json_list_values (plt_json_member (panels->pdata[i], "run"));

      for (size_t k = 0; k < runs->len; k++)
        g_hash_table_add (distinct, runs->pdata[k]);
    }
  return g_hash_table_size (distinct) <= PLT_MAX_RECIPE_RUNS
         || plt_refuse_path (error, "panels", _ ("A figure can show at most %d runs."),
                             PLT_MAX_RECIPE_RUNS);
}

/* What is saved must open again, and indenting makes a text longer. */
static bool
check_size (JsonNode *root, GError **error)
{
  g_autofree char *text = json_to_string (root, true);

  return plt_recipe_check_length (strlen (text) + 1, error);
}

/* Takes @taken. */
static PltRecipe *
wrap (JsonNode *taken, GError **error)
{
  g_autoptr (JsonNode) root = taken;

  if (root == NULL || !check_version (root, error)
      || !plt_key_check (&plt_recipe_root, root, "", error) || !check_run_count (root, error)
      || !check_size (root, error))
    return NULL;

  PltRecipe *recipe = g_atomic_rc_box_new (PltRecipe);
  recipe->root = g_steal_pointer (&root);
  return recipe;
}

PltRecipe *
plt_recipe_new (JsonNode *root, GError **error)
{
  return wrap (plt_json_copy_deep (root), error);
}

PltRecipe *
plt_recipe_parse (const char *text, size_t length, GError **error)
{
  return wrap (plt_recipe_parse_json (text, length, error), error);
}

PltRecipe *
plt_recipe_ref (const PltRecipe *recipe)
{
  return g_atomic_rc_box_acquire ((PltRecipe *) recipe);
}

static void
clear_recipe (void *recipe)
{
  json_node_unref (((PltRecipe *) recipe)->root);
}

void
plt_recipe_unref (PltRecipe *recipe)
{
  g_atomic_rc_box_release_full (recipe, clear_recipe);
}

char *
plt_recipe_to_text (const PltRecipe *recipe)
{
  return plt_json_to_text (recipe->root);
}

size_t
plt_recipe_count_panels (const PltRecipe *recipe)
{
  return json_array_get_length (json_node_get_array (plt_json_member (recipe->root, "panels")));
}

JsonNode *
plt_recipe_get (const PltRecipe *recipe, const char *path)
{
  return plt_path_get (recipe->root, path);
}

PltRecipe *
plt_recipe_set (const PltRecipe *recipe, const char *path, JsonNode *value, GError **error)
{
  g_autoptr (JsonNode) root = plt_json_copy_deep (recipe->root);

  if (plt_path_set (root, path, value))
    return wrap (g_steal_pointer (&root), error);
  plt_refuse_path (error, path, _ ("The recipe has no such place."));
  return NULL;
}

PltRecipe *
plt_recipe_move_panel (const PltRecipe *recipe, size_t from, size_t to)
{
  g_autoptr (GPtrArray) panels = plt_json_list_values (plt_recipe_get (recipe, "panels"));
  g_autoptr (JsonArray) moved = json_array_new ();

  g_return_val_if_fail (from < panels->len && to < panels->len, NULL);

  JsonNode *panel = g_ptr_array_steal_index (panels, (guint) from);
  g_ptr_array_insert (panels, (int) to, panel);
  for (size_t i = 0; i < panels->len; i++)
    json_array_add_element (moved, plt_json_copy_deep (panels->pdata[i]));
  return plt_recipe_set (recipe, "panels", json_node_init_array (json_node_alloc (), moved), NULL);
}
