/* A run's place among the others, on a line that wraps: its tags, its sweep, and "From run 3 · Led
 * to 5, 6". Its buttons activate "win.show-run" and "win.show-sweep". */
#pragma once

#include "history/run-store.h"

#define PLT_TYPE_RUN_LINKS (plt_run_links_get_type ())
G_DECLARE_FINAL_TYPE (PltRunLinks, plt_run_links, PLT, RUN_LINKS, AdwBin)

GtkWidget *plt_run_links_new (PltRunStore *store, PltRunEntry *entry);
