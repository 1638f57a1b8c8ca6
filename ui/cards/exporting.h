/* Exports a plot, a run's results or its report in the background, and says in a toast how it went.
 */
#pragma once

#include "history/run-entry.h"
#include "plot-view/plot-view.h"

/* @view must have a figure, of the runs of @entries. @stem is the file name to offer. */
void plt_export_plot (PltPlotView *view, const GPtrArray *entries, const char *stem);

/* @entry must be in memory. Its results and figures go into a new folder in @parent. */
void plt_export_results (GtkWidget *widget, PltRunEntry *entry, const char *parent);
void plt_export_report (GtkWidget *widget, PltRunEntry *entry, const char *path);
