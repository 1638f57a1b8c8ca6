/* The first page, which offers a way to open data, the recent files, and an example of each job. */
#pragma once

#include "history/run-store.h"

#define PLT_TYPE_WELCOME_PAGE (plt_welcome_page_get_type ())
G_DECLARE_FINAL_TYPE (PltWelcomePage, plt_welcome_page, PLT, WELCOME_PAGE, AdwBin)

/* @store must outlive the page. */
void plt_welcome_page_set_store (PltWelcomePage *self, PltRunStore *store);
