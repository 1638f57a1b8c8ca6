/* Adds a panel to a figure. */
#pragma once

#include "editor/figure-store.h"

/* Asks which figure gets a copy of @panel, unless there is none yet. A new figure opens in the
 * editor; of another, a toast says so. @widget is in the window. */
void plt_add_to_figure (GtkWidget *widget, JsonNode *panel);

/* Keeps @recipe as a new figure, and opens it. */
void plt_edit_new_figure (GtkWidget *widget, const PltRecipe *recipe);
