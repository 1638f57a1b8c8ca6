/* Shows a run, live or past. */
#pragma once

#include "history/run-store.h"
#include "run/figure-page.h"

#define PLT_TYPE_RUN_PAGE (plt_run_page_get_type ())
G_DECLARE_FINAL_TYPE (PltRunPage, plt_run_page, PLT, RUN_PAGE, GtkBox)

/* @store must outlive the page. */
void plt_run_page_set_store (PltRunPage *self, PltRunStore *store);

/* Holds @entry, which may be NULL, and follows its changes. */
void plt_run_page_set_entry (PltRunPage *self, PltRunEntry *entry);
PltRunEntry *plt_run_page_get_entry (PltRunPage *self);

/* Returns: (transfer none): the pages "overview", "results" and "details". */
AdwViewStack *plt_run_page_get_stack (PltRunPage *self);

/* Returns: (transfer none): the page in sight, or NULL if it is not one of figures. */
PltFigurePage *plt_run_page_get_figures (PltRunPage *self);
