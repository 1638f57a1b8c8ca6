/* The list of runs and sweeps. Emits "picked" with the PltRunEntry that the user has moved to, and
 * activates "win.show-sweep" for a sweep. */
#pragma once

#include "history/outline.h"

#include <adwaita.h>

#define PLT_TYPE_SIDEBAR (plt_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (PltSidebar, plt_sidebar, PLT, SIDEBAR, AdwBin)

/* @outline must outlive the sidebar. */
void plt_sidebar_set_outline (PltSidebar *self, PltOutline *outline);

/* Marks @entry, which is a run's, a sweep's or NULL, without picking it. A run's sweep is opened.
 */
void plt_sidebar_select (PltSidebar *self, gpointer entry);
