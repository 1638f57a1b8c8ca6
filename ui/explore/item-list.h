/* The rows of one of a run's lists (see PltList): those that match the search, in order. A row of
 * the model is only a position, so that a search or a new order destroys no widget. Emits
 * "refreshed" when what the rows stand for, or the text of their cells, may have changed. */
#pragma once

#include "explore/exploration.h"

#define PLT_TYPE_ITEM_LIST (plt_item_list_get_type ())
G_DECLARE_FINAL_TYPE (PltItemList, plt_item_list, PLT, ITEM_LIST, GObject)

/* @index is that of the list among the presenter's. */
PltItemList *plt_item_list_new (PltExploration *exploration, size_t index);
PltExploration *plt_item_list_get_exploration (PltItemList *self);
size_t plt_item_list_get_index (PltItemList *self);
const PltList *plt_item_list_get_spec (PltItemList *self);

/* Lists only the items whose name or id contains @text. */
void plt_item_list_search (PltItemList *self, const char *text);

/* A @column of -1 gives the list its own order. */
void plt_item_list_sort (PltItemList *self, ptrdiff_t column, bool is_descending);

/* Counts the items whether they are listed or not. */
size_t plt_item_list_count_all (PltItemList *self);

/* Each returns -1 if there is none. */
ptrdiff_t plt_item_list_item_at (PltItemList *self, guint position);
ptrdiff_t plt_item_list_position_of (PltItemList *self, size_t item);

/* Returns: (transfer none): the picks in this list, which are none while the run is not in memory.
 */
const PltPicks *plt_item_list_get_picks (PltItemList *self);
