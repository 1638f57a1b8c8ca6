/* Styles are named sets of a recipe's choices: those that ship, and the user's own, which the
 * history keeps. Wherever @history is NULL, there are only the first. Any thread. */
#pragma once

#include "plot/style.h"
#include "recipe/recipe.h"
#include "store/history.h"

/* Returns: (transfer full): their names, those that ship first; or NULL. */
GStrv plt_styles_list (PltHistory *history, GError **error);

bool plt_style_is_shipped (const char *name);

/* Returns: (transfer full): the style as a JSON object; or NULL, with the choices in @error. */
JsonNode *plt_style_find (PltHistory *history, const char *name, GError **error);

/* Keeps the JSON object @style, which must have a name, in place of any other of that name. */
bool plt_style_save (PltHistory *history, JsonNode *style, GError **error);

/* Removes one of the user's styles. The figures that use it have their own copies. */
bool plt_style_delete (PltHistory *history, const char *name, GError **error);

/* Fills @style from the one called @name. Fails too if its font is not installed. */
bool plt_style_load (PltHistory *history, const char *name, PltFigureStyle *style, GError **error);

/* Changes @style by what a style, a recipe or a panel gives. @object may be NULL. */
void plt_style_read (JsonNode *object, PltFigureStyle *style);

/* Returns: (transfer full): a JSON object with every key of a style but its name. */
JsonNode *plt_style_to_json (const PltFigureStyle *style);

/* Fails if the font is not installed, with a message that does not name a place. */
bool plt_style_check_font (const PltFigureStyle *style, GError **error);

/* Fills @style with what is in effect for the whole of @recipe. If its style is unknown, that is
 * without the style, and the result is false. */
bool plt_recipe_read_style (const PltRecipe *recipe, PltHistory *history, PltFigureStyle *style,
                            GError **error);

/* Returns: the name of the recipe's style, or NULL. */
const char *plt_recipe_style_name (const PltRecipe *recipe);

/* Returns: (transfer full): @recipe in the style called @name, without those of its own choices
 * that would overrule the style, or NULL. It keeps its width, unless the style is wider and has
 * larger text. A user's style is copied into it. */
PltRecipe *plt_recipe_restyle (const PltRecipe *recipe, PltHistory *history, const char *name,
                               GError **error);

/* Keeps what is in effect for the whole of @recipe as the user's style @name. */
bool plt_recipe_save_style (const PltRecipe *recipe, PltHistory *history, const char *name,
                            GError **error);
