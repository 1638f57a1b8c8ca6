/* Saves a table of runs as CSV, in the background, and says in a toast how it went. */
#pragma once

#include "history/run-store.h"
#include "history/run-table.h"

/* Asks where, and offers the file name @name. */
void plt_export_run_table (PltRunTable *table, PltRunStore *store, const char *name);
