/* The sortable columns of a table of runs, whose rows are PltRunEntry. */
#pragma once

#include "history/run-entry.h"

#include <gtk/gtk.h>

/* Replaces the columns of @view. With a @kind, they include its key numbers, and those parameters
 * in which its runs among @entries differ. */
void plt_set_run_columns (GtkColumnView *view, const PltKind *kind, GListModel *entries);
