/* The list of runs. Emits "picked" with the PltRunEntry that the user has moved to. */
#pragma once

#include "history/run-entry.h"

#include <adwaita.h>

#define PLT_TYPE_SIDEBAR (plt_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (PltSidebar, plt_sidebar, PLT, SIDEBAR, AdwBin)

void plt_sidebar_set_entries (PltSidebar *self, GListModel *entries);

/* Marks @entry, or none, without emitting "picked". */
void plt_sidebar_select (PltSidebar *self, PltRunEntry *entry);
