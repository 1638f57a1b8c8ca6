/* A figure that is being edited: its recipe, and those to which undoing and redoing lead. Emits
 * "changed". Main thread only. */
#pragma once

#include "recipe/recipe.h"

#define PLT_TYPE_FIGURE_ENTRY (plt_figure_entry_get_type ())
G_DECLARE_FINAL_TYPE (PltFigureEntry, plt_figure_entry, PLT, FIGURE_ENTRY, GObject)

/* Takes @recipe. */
PltFigureEntry *plt_figure_entry_new (PltRecipe *recipe);

const PltRecipe *plt_figure_entry_get_recipe (PltFigureEntry *self);
const char *plt_figure_entry_get_name (PltFigureEntry *self);

/* Returns: a text that names the entry in this process, as the target of an action. */
const char *plt_figure_entry_get_key (PltFigureEntry *self);

/* Takes @recipe, as one step to undo. Does nothing if it is NULL or changes nothing. */
void plt_figure_entry_replace (PltFigureEntry *self, PltRecipe *recipe);

/* As plt_recipe_set(). */
bool plt_figure_entry_set (PltFigureEntry *self, const char *path, JsonNode *value, GError **error);

/* Sets a text that is being typed, if it has no mistake. Until typing ends, it is all one step. */
bool plt_figure_entry_type (PltFigureEntry *self, const char *path, const char *text);
void plt_figure_entry_end_typing (PltFigureEntry *self);

/* Takes back what has been typed at @path, if that typing has not ended. */
void plt_figure_entry_cancel_typing (PltFigureEntry *self, const char *path);

typedef enum
{
  PLT_UNDO,
  PLT_REDO,
} PltEditDirection;

bool plt_figure_entry_can_step (PltFigureEntry *self, PltEditDirection direction);
void plt_figure_entry_step (PltFigureEntry *self, PltEditDirection direction);
