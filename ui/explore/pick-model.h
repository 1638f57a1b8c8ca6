/* The picks in a list, as a GtkSelectionModel over its rows. They keep the order in which they were
 * made, and the last cannot be taken away. Emits "overflowed" when there was no room for one. */
#pragma once

#include "explore/item-list.h"

#include <gtk/gtk.h>

#define PLT_TYPE_PICK_MODEL (plt_pick_model_get_type ())
G_DECLARE_FINAL_TYPE (PltPickModel, plt_pick_model, PLT, PICK_MODEL, GObject)

/* @rows are the first so many of @list. */
PltPickModel *plt_pick_model_new (PltItemList *list, GListModel *rows);
