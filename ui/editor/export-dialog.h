/* The window that previews one plot and saves it as PDF, SVG, PNG or CSV, or opens it in the
 * editor. It starts from the format, width and style of the last time. */
#pragma once

#include "plot/view-state.h"

#include <adwaita.h>
#include <json-glib/json-glib.h>

#define PLT_TYPE_EXPORT_DIALOG (plt_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PltExportDialog, plt_export_dialog, PLT, EXPORT_DIALOG, AdwWindow)

/* A plot as the window shows it. */
typedef struct
{
  const PltFigure *figure;
  const PltViewState *state;
  JsonNode *panel;          /* That names it in a recipe, without the state. */
  const GPtrArray *records; /* Of its runs, whose inputs are never replaced. */
  const char *stem;         /* The file name to offer, without an extension. */
  JsonObject *memory;       /* Where the titles that the user types for it are kept; or NULL. */
} PltShownPlot;

/* Copies what it needs of @plot, which @widget shows. The dialog shows a failure itself, and
 * announces a success in a toast. It emits "remembered" when it has written to the memory.
 * Returns: the dialog; or NULL, having said why there is none. */
GtkWidget *plt_export_dialog_new (GtkWidget *widget, const PltShownPlot *plot);
