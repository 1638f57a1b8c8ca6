/* Changes to a list of PltRunEntry that is newest first. Neighbours come and go together, since
 * every change costs the list's views some work, and there may be thousands. */
#pragma once

#include "history/run-entry.h"

void plt_entry_list_insert (GListStore *list, const GPtrArray *entries);
void plt_entry_list_remove (GListStore *list, const GPtrArray *entries);

/* Returns: (transfer none): the entry, which the list keeps; NULL past its end. */
PltRunEntry *plt_entry_list_peek (GListModel *list, guint position);
