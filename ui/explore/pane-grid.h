/* Lays out its children as a PltArrangement says, so that they fill it. Where it is too narrow for
 * that, they are stacked. */
#pragma once

#include "figures/presenter.h"

#include <gtk/gtk.h>

#define PLT_TYPE_PANE_GRID (plt_pane_grid_get_type ())
G_DECLARE_FINAL_TYPE (PltPaneGrid, plt_pane_grid, PLT, PANE_GRID, GtkWidget)

/* Returns: the child for @key, or NULL. */
GtkWidget *plt_pane_grid_find (PltPaneGrid *self, const char *key);
void plt_pane_grid_add (PltPaneGrid *self, const char *key, GtkWidget *child);

/* Children that @arrangement does not name are destroyed. Each that it names must be there. */
void plt_pane_grid_arrange (PltPaneGrid *self, const PltArrangement *arrangement);
