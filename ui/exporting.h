/* Exporting on the user's behalf: each asks where, and says in a toast how it went. */
#pragma once

#include "history/run-entry.h"
#include "plot-view.h"

/* @view must have a figure. @stem is the file name to offer. */
void plt_export_plot (PltPlotView *view, const char *stem);

/* Writes the results and figures of @entry, which is in memory, into a new folder in @parent. */
void plt_export_results (GtkWidget *widget, PltRunEntry *entry, const char *parent);
