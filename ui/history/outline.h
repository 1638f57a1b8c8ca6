/* The runs as the sidebar lists them, newest first. The runs of a sweep are one row, which they
 * follow, oldest first, while it is open. Emits "folded" with a PltSweepEntry that opens or closes.
 */
#pragma once

#include "history/sweep-entry.h"

#define PLT_TYPE_OUTLINE (plt_outline_get_type ())
G_DECLARE_FINAL_TYPE (PltOutline, plt_outline, PLT, OUTLINE, GObject)

/* @entries are PltRunEntry, newest first, each of which must outlive the outline. */
PltOutline *plt_outline_new (GListModel *entries);

/* Returns: (transfer none): a PltRunEntry or a PltSweepEntry for each row. */
GListStore *plt_outline_get_rows (PltOutline *self);

/* @uuid may be NULL. Returns: (transfer none): the sweep, or NULL unless it has two runs. */
PltSweepEntry *plt_outline_find_sweep (PltOutline *self, const char *uuid);

bool plt_outline_is_open (PltOutline *self, PltSweepEntry *sweep);
void plt_outline_set_open (PltOutline *self, PltSweepEntry *sweep, bool is_open);
