/* The runs that a recipe names, and the recipes that the history keeps. Any thread. A reference is
 * a run's UUID, or its id in decimal. */
#pragma once

#include "recipe/recipe.h"
#include "store/figures.h"

/* Returns: (transfer full): the reference in a value of `run`, or in one element of it. */
char *plt_recipe_read_reference (JsonNode *run);

/* Returns: (transfer full): each reference once, in order of appearance. */
GStrv plt_recipe_list_runs (const PltRecipe *recipe);

/* Returns: (transfer full): @recipe with the UUID @to in place of the reference @from. */
PltRecipe *plt_recipe_repoint (const PltRecipe *recipe, const char *from, const char *to,
                               GError **error);

/* Returns: (transfer full): @recipe as it is saved: with its version, with UUIDs for ids, and with
 * a copy of the user's style, so that it draws alike from any history that has its runs; or NULL.
 */
PltRecipe *plt_recipe_pin (const PltRecipe *recipe, PltHistory *history, GError **error);

/* Pins @recipe, and keeps it under its `name` as figure *@id; or as a new one, if that is 0. */
bool plt_recipe_keep (const PltRecipe *recipe, PltHistory *history, int64_t *id, GError **error);

/* Returns: (transfer full): the recipe of a kept figure, with its `name`; or NULL. */
PltRecipe *plt_recipe_of_kept (const PltKept *figure, GError **error);

/* Pins @recipe and writes it to @path, unless that holds something else. */
bool plt_recipe_save (const PltRecipe *recipe, PltHistory *history, const char *path,
                      GError **error);
