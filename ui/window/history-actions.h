/* The window's actions on the history: finding, comparing, renaming and deleting runs, importing
 * another history, and opening another when the usual one is refused. */
#pragma once

#include "window/window.h"

void plt_window_init_history_actions (PltWindow *self);

/* Shows the comparison of @entries, which are two or more runs of one kind, and sorts them. */
void plt_window_compare (PltWindow *self, GPtrArray *entries);

/* Deletes for good the runs whose deletion could still be undone. */
void plt_window_confirm_deletion (PltWindow *self);
