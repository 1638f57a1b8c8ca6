/* Loads a PltRunEntry from the history when it is wanted, and stores its annotation and its view
 * when they change, all in the background. Emits "lost" with a message if an annotation could not
 * be stored. */
#pragma once

#include "history/run-entry.h"

#define PLT_TYPE_ENTRY_KEEPER (plt_entry_keeper_get_type ())
G_DECLARE_FINAL_TYPE (PltEntryKeeper, plt_entry_keeper, PLT, ENTRY_KEEPER, GObject)

/* Takes @history, and closes it once nothing is left to write. */
PltEntryKeeper *plt_entry_keeper_new (PltHistory *history);

void plt_entry_keeper_add (PltEntryKeeper *self, PltRunEntry *entry);

/* Whether the history had every annotation by @monotonic_us. */
bool plt_entry_keeper_was_done_by (PltEntryKeeper *self, int64_t monotonic_us);
