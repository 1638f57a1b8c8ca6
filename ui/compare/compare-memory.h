/* How a comparison was left, as JSON that the history keeps. A sweep has its own memory, and any
 * other comparison has that of its newest run. Main thread only. */
#pragma once

#include "history/run-store.h"

#include <json-glib/json-glib.h>

#define PLT_TYPE_COMPARE_MEMORY (plt_compare_memory_get_type ())
G_DECLARE_FINAL_TYPE (PltCompareMemory, plt_compare_memory, PLT, COMPARE_MEMORY, GObject)

typedef void (*PltRecalledFunc) (void *owner, PltCompareMemory *memory);

/* Calls @on_recalled with the memory of @entries, which are oldest first, at once if that has been
 * loaded before. @sweep is theirs, or NULL. @owner, a GObject, is kept until then. */
void plt_compare_memory_recall (PltRunStore *store, const GPtrArray *entries, PltSweepEntry *sweep,
                                PltRecalledFunc on_recalled, void *owner);

/* Returns: (transfer none): the object to read and write. */
JsonObject *plt_compare_memory_get_object (PltCompareMemory *self);

/* Stores the object as it is now, in the background. */
void plt_compare_memory_save (PltCompareMemory *self);
