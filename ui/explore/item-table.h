/* One of a run's lists, as a table to search and pick from. */
#pragma once

#include "explore/exploration.h"

#include <gtk/gtk.h>

#define PLT_TYPE_ITEM_TABLE (plt_item_table_get_type ())
G_DECLARE_FINAL_TYPE (PltItemTable, plt_item_table, PLT, ITEM_TABLE, GtkBox)

/* It shows only the brief columns at first. */
PltItemTable *plt_item_table_new (PltExploration *exploration, size_t list);
void plt_item_table_set_whole (PltItemTable *self, bool is_whole);

/* Puts @button at the end of the search bar. */
void plt_item_table_add_button (PltItemTable *self, GtkWidget *button);

/* Returns: false if it is out of sight. */
bool plt_item_table_focus_search (PltItemTable *self);

/* Returns: the width at which every column is whole. */
int plt_item_table_get_whole_width (PltItemTable *self);
