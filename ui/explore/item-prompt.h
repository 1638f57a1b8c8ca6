/* Asks for the user's own name for an item, such as a component. */
#pragma once

#include "explore/item-list.h"

#include <gtk/gtk.h>

/* The list must have an alias_key(). */
void plt_ask_to_rename_item (GtkWindow *parent, PltItemList *list, size_t item);
