/* A recipe is a figure as JSON: panels that name runs and their plots, and what the user changed.
 * docs/recipes.md has the keys. A recipe is always well formed and never changes, so threads may
 * share it, and undoing is going back to an earlier one.
 *
 * A path names one value: `width`, `panels[1].y.min`, `panels[0].series["Chain 1"].colour`. The
 * message of a mistake starts with its path. */
#pragma once

#include <json-glib/json-glib.h>
#include <stdbool.h>
#include <stdint.h>

#define PLT_RECIPE_VERSION 1
#define PLT_MAX_RECIPE_BYTES ((size_t) 256 << 10)
#define PLT_MAX_PANELS 26
#define PLT_MAX_RECIPE_RUNS 200
#define PLT_MAX_HEIGHT_MM 1000
#define PLT_MAX_MEGAPIXELS 100

typedef struct PltRecipe PltRecipe;

/* Each returns (transfer full) the recipe, or NULL at the first mistake that shows without the
 * runs. plt_recipe_new() copies @root. */
PltRecipe *plt_recipe_new (JsonNode *root, GError **error);
PltRecipe *plt_recipe_parse (const char *text, size_t length, GError **error);

PltRecipe *plt_recipe_ref (const PltRecipe *recipe);
void plt_recipe_unref (PltRecipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltRecipe, plt_recipe_unref)

/* Returns: (transfer full): the JSON, indented, as it is saved and kept in the history. */
char *plt_recipe_to_text (const PltRecipe *recipe);

size_t plt_recipe_count_panels (const PltRecipe *recipe);

/* Returns: (transfer none): the value that the recipe itself gives, not to be changed; or NULL. The
 * empty path is the whole recipe. */
JsonNode *plt_recipe_get (const PltRecipe *recipe, const char *path);

/* Takes @value, and makes the objects that lead to @path. An index at the end of a list adds to it,
 * as `panels[2]` does to two panels. A @value of NULL removes what is there, a panel too.
 * Returns: (transfer full): the changed recipe, or NULL if that would have a mistake. */
PltRecipe *plt_recipe_set (const PltRecipe *recipe, const char *path, JsonNode *value,
                           GError **error);

/* Returns: (transfer full): the recipe in which panel @from has index @to. */
PltRecipe *plt_recipe_move_panel (const PltRecipe *recipe, size_t from, size_t to);
