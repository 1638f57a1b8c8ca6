/* A run in the sidebar: its name, its number, its job, its key metric, its tags and how far it has
 * come. */
#pragma once

#include "history/sweep-entry.h"

#include <adwaita.h>

#define PLT_TYPE_RUN_ROW (plt_run_row_get_type ())
G_DECLARE_FINAL_TYPE (PltRunRow, plt_run_row, PLT, RUN_ROW, GtkGrid)

/* @sweep is the one that the run is listed under. Either may be NULL. */
void plt_run_row_set_entry (PltRunRow *self, PltRunEntry *entry, PltSweepEntry *sweep);
