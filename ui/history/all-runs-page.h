/* Every run in a table that can be searched, filtered, sorted and exported. Emits "opened" with a
 * PltRunEntry, and "selection-changed". */
#pragma once

#include "history/run-store.h"

#define PLT_TYPE_ALL_RUNS_PAGE (plt_all_runs_page_get_type ())
G_DECLARE_FINAL_TYPE (PltAllRunsPage, plt_all_runs_page, PLT, ALL_RUNS_PAGE, GtkBox)

/* Call it once. @store must outlive the page. */
void plt_all_runs_page_set_store (PltAllRunsPage *self, PltRunStore *store);
void plt_all_runs_page_focus_search (PltAllRunsPage *self);

/* Returns: (transfer full): the selected entries. */
GPtrArray *plt_all_runs_page_dup_selected (PltAllRunsPage *self);
