/* The items of a run as a drop-down list, in which the user picks one. */
#pragma once

#include "run/item-list.h"

GtkWidget *plt_item_menu_new (PltItemList *list);
