/* A run in the sidebar: its name, its job, its date and how far it has come. */
#pragma once

#include "history/run-entry.h"

#include <adwaita.h>

#define PLT_TYPE_RUN_ROW (plt_run_row_get_type ())
G_DECLARE_FINAL_TYPE (PltRunRow, plt_run_row, PLT, RUN_ROW, GtkGrid)

/* @entry may be NULL. */
void plt_run_row_set_entry (PltRunRow *self, PltRunEntry *entry);
