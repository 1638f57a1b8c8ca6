/* Exports a run's results or its report in the background, and says in a toast how it went. The
 * run's entry must be in memory. */
#pragma once

#include "editor/report-prompt.h"
#include "figures/selection.h"

/* The results and figures go into a new folder in @parent. */
void plt_export_results (GtkWidget *widget, PltRunEntry *entry, const char *parent);

/* The report opens with what is picked in @selection. Takes @choices. Either may be NULL. */
void plt_export_report (GtkWidget *widget, PltRunEntry *entry, const PltSelection *selection,
                        PltReportChoices *choices, const char *path);
