/* The columns of a table of items: their cells, and sorting by their headings. */
#pragma once

#include "explore/item-list.h"

#include <gtk/gtk.h>

/* Adds column @index of @list to @view, which shows that list's rows. */
void plt_item_columns_append (GtkColumnView *view, PltItemList *list, size_t index);

/* Sorts @list whenever a heading of @view is clicked. */
void plt_item_columns_connect_sorting (GtkColumnView *view, PltItemList *list);
