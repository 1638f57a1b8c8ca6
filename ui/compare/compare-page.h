/* Sets runs of one kind side by side: a table, their curves, and their results by parameter. It
 * opens a run by activating "win.show-run". */
#pragma once

#include "history/run-store.h"

#define PLT_TYPE_COMPARE_PAGE (plt_compare_page_get_type ())
G_DECLARE_FINAL_TYPE (PltComparePage, plt_compare_page, PLT, COMPARE_PAGE, GtkBox)

/* @entries are two or more, oldest first. If they are just the runs of a sweep, the page is as it
 * was last left. */
GtkWidget *plt_compare_page_new (PltRunStore *store, GPtrArray *entries);

/* Returns: (transfer none): that sweep, or NULL. */
PltSweepEntry *plt_compare_page_get_sweep (PltComparePage *self);

/* Hides the page, and takes it out of its GtkBox a few frames later. Dropping hundreds of rows at
 * once would hold up the main loop. */
void plt_compare_page_dismiss (PltComparePage *self);
