/* The items of a run (see PltItems) as a GtkSelectionModel of GtkStringObject, worst first. The
 * preferred or first is selected until the user picks one, which stays so as others arrive.
 * Emits "picked" when another item becomes the selected one, and "refreshed" when the rows or the
 * text of their cells may have changed. */
#pragma once

#include "figures/presenter.h"
#include "history/run-entry.h"

#include <adwaita.h>

#define PLT_TYPE_ITEM_LIST (plt_item_list_get_type ())
G_DECLARE_FINAL_TYPE (PltItemList, plt_item_list, PLT, ITEM_LIST, GObject)

/* Follows @entry. Returns: NULL if its kind has no items. */
PltItemList *plt_item_list_new (PltRunEntry *entry);
const PltItems *plt_item_list_get_items (PltItemList *self);

/* Lists only the items whose names contain @text, in any letter case. */
void plt_item_list_search (PltItemList *self, const char *text);

/* Counts the items whether they are listed or not. */
size_t plt_item_list_count_all (PltItemList *self);

/* Returns: the run's index of the selected item. */
size_t plt_item_list_get_selected_item (PltItemList *self);

/* Returns: GTK_INVALID_LIST_POSITION if the search has left nothing. */
guint plt_item_list_get_selected_position (PltItemList *self);

/* Returns: (transfer full): the text of a cell of the row that the model gave as @row. */
char *plt_item_list_dup_cell (PltItemList *self, GObject *row, size_t column);
bool plt_item_list_fills_column (PltItemList *self, size_t column);
bool plt_item_list_is_flagged (PltItemList *self, GObject *row);
