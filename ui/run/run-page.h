/* Shows a run, live or past. Emits "leaving" before a link in a plot is followed, and "arrived"
 * after that and after another of its pages has been turned to. */
#pragma once

#include "explore/exploration.h"
#include "history/run-store.h"

#define PLT_TYPE_RUN_PAGE (plt_run_page_get_type ())
G_DECLARE_FINAL_TYPE (PltRunPage, plt_run_page, PLT, RUN_PAGE, GtkBox)

/* @store must outlive the page. */
void plt_run_page_set_store (PltRunPage *self, PltRunStore *store);

/* Holds @entry, which may be NULL, and follows its changes. */
void plt_run_page_set_entry (PltRunPage *self, PltRunEntry *entry);
PltRunEntry *plt_run_page_get_entry (PltRunPage *self);
PltExploration *plt_run_page_get_exploration (PltRunPage *self); /* Or NULL. */

/* Returns: (transfer none): the pages "explore", "figures" and "details". */
AdwViewStack *plt_run_page_get_stack (PltRunPage *self);

/* Returns: false if the page in sight has nothing to search. */
bool plt_run_page_focus_search (PltRunPage *self);
