/* The window that previews a figure and saves it as PDF, SVG, PNG or CSV. */
#pragma once

#include "plot-view/plot-view.h"

#include <adwaita.h>

#define PLT_TYPE_EXPORT_DIALOG (plt_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PltExportDialog, plt_export_dialog, PLT, EXPORT_DIALOG, AdwWindow)

/* Takes @figure, which shows the runs of @records; their inputs are never replaced. @stem is the
 * file name to offer, without an extension. The dialog shows a failure itself; on success it emits
 * "exported" with the path, and closes. */
GtkWidget *plt_export_dialog_new (GtkWindow *parent, PltFigure *figure, const GPtrArray *records,
                                  const char *stem);

/* Starts from what @view shows: its zoom, axes, smoothing and hidden series. */
void plt_export_dialog_follow_view (PltExportDialog *self, PltPlotView *view);
