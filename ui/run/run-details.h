/* All that is needed to repeat a run: its command, its inputs, its parameters and its device. */
#pragma once

#include "history/run-entry.h"

#include <adwaita.h>

#define PLT_TYPE_RUN_DETAILS (plt_run_details_get_type ())
G_DECLARE_FINAL_TYPE (PltRunDetails, plt_run_details, PLT, RUN_DETAILS, AdwBin)

/* Follows @entry. */
GtkWidget *plt_run_details_new (PltRunEntry *entry);
