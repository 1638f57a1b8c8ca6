/* The controls of a run's presenter, in a narrow column. A change computes the run again in place,
 * and one that is refused is explained under its control. */
#pragma once

#include "history/run-store.h"

#define PLT_TYPE_ADJUST_BAR (plt_adjust_bar_get_type ())
G_DECLARE_FINAL_TYPE (PltAdjustBar, plt_adjust_bar, PLT, ADJUST_BAR, GtkBox)

/* It is hidden if there is nothing to adjust. @store must outlive it. */
PltAdjustBar *plt_adjust_bar_new (PltRunStore *store, PltRunEntry *entry);

/* Does what the user would do by typing @text for the parameter. */
void plt_adjust_bar_set (PltAdjustBar *self, const char *key, const char *text);
