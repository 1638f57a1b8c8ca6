/* What narrows the table of all runs: a search, a condition, a job, a status and a tag. Emits
 * "changed", and "kind-changed" before it where the job has. */
#pragma once

#include "history/run-store.h"

#define PLT_TYPE_FILTER_BAR (plt_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (PltFilterBar, plt_filter_bar, PLT, FILTER_BAR, GtkBox)

bool plt_filter_bar_passes (PltFilterBar *self, const PltRecord *record);
const PltKind *plt_filter_bar_get_kind (PltFilterBar *self); /* NULL for all. */

/* Whether there is a search or a condition, which take time over many runs. */
bool plt_filter_bar_is_slow (PltFilterBar *self);

/* The tag that is chosen stays so, if it is among @tags. */
void plt_filter_bar_offer_tags (PltFilterBar *self, const char *const *tags);

void plt_filter_bar_focus_search (PltFilterBar *self);

/* Whether the search or the condition has the focus. */
bool plt_filter_bar_is_typing (PltFilterBar *self);
