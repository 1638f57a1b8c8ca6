/* A sweep in the sidebar: what it varies and how far it has come, with buttons to fold and stop it.
 */
#pragma once

#include "history/outline.h"

#include <adwaita.h>

#define PLT_TYPE_SWEEP_ROW (plt_sweep_row_get_type ())
G_DECLARE_FINAL_TYPE (PltSweepRow, plt_sweep_row, PLT, SWEEP_ROW, GtkGrid)

/* @outline and @sweep must outlive the row. */
GtkWidget *plt_sweep_row_new (PltOutline *outline, PltSweepEntry *sweep);
