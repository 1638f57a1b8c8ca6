/* The items of a run as a searchable table, in which the user picks one. */
#pragma once

#include "run/item-list.h"

#define PLT_TYPE_ITEM_TABLE (plt_item_table_get_type ())
G_DECLARE_FINAL_TYPE (PltItemTable, plt_item_table, PLT, ITEM_TABLE, GtkBox)

GtkWidget *plt_item_table_new (PltItemList *list);

/* Returns: false if the table is too short to have a search entry. */
bool plt_item_table_focus_search (PltItemTable *self);
