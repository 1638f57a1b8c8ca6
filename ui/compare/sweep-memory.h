/* How a sweep's comparison was left, as JSON that the history keeps. Main thread only. */
#pragma once

#include "history/sweep-entry.h"

#include <json-glib/json-glib.h>

typedef void (*PltRecalledFunc) (void *owner, JsonObject *memory);

/* Calls @on_recalled with the sweep's one object, at once if that has been loaded before. @owner, a
 * GObject, is kept until then. */
void plt_sweep_memory_recall (PltSweepEntry *sweep, PltHistory *history,
                              PltRecalledFunc on_recalled, void *owner);

/* Stores the object as it is now, in the background. */
void plt_sweep_memory_save (PltSweepEntry *sweep, PltHistory *history);
