/* The sidebar's list of figures, which is hidden while there are none. A row activates
 * "win.show-figure" with the key of its entry. */
#pragma once

#include "editor/figure-store.h"

#define PLT_TYPE_FIGURE_LIST (plt_figure_list_get_type ())
G_DECLARE_FINAL_TYPE (PltFigureList, plt_figure_list, PLT, FIGURE_LIST, GtkBox)

/* @store must outlive the list. */
void plt_figure_list_set_store (PltFigureList *self, PltFigureStore *store);

/* Marks @entry, which may be NULL, without opening it. */
void plt_figure_list_select (PltFigureList *self, PltFigureEntry *entry);
