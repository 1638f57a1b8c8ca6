/* The control for one key of a recipe. It shows the value in effect, has a button that makes that
 * automatic again, says what is wrong with it, and hides where the key does not apply. A text takes
 * effect as it is typed; a number, on Return or when the field is left. */
#pragma once

#include "editor/proofer.h"
#include "recipe/keys.h"

#define PLT_TYPE_KEY_FIELD (plt_key_field_get_type ())
G_DECLARE_FINAL_TYPE (PltKeyField, plt_key_field, PLT, KEY_FIELD, GtkBox)

/* For the key called @name in @table, of the object at @parent. @label is NULL for the key's own.
 * The widget is named by its path. */
GtkWidget *plt_key_field_new (PltProofer *proofer, const char *parent, const PltRecipeKey *table,
                              const char *name, const char *label);

/* The figure's width, with buttons for a journal's columns. */
GtkWidget *plt_width_field_new (PltProofer *proofer);

/* Makes a line as a field has: @label, unless it is NULL, and then what the caller appends. */
GtkBox *plt_field_line_new (const char *label);

/* Makes a menu of @labels that fits in such a line, and names it. */
GtkDropDown *plt_field_menu_new (const char *const *labels, const char *name);
